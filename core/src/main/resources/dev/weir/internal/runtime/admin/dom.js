// Builds and redraws elements. Whatever comes from the server goes in as text nodes, never as markup.
const byId = id => document.getElementById(id);

/** The second argument is the classes, or an object of attributes. Empty children are left out. */
function element(tag, attributes, ...children) {
  const made = ['svg', 'path'].includes(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag);
  Object.entries(typeof attributes === 'string' ? { class: attributes } : attributes)
    .forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children.filter(child => child));
  return made;
}

const pill = (text, classes = '') => element('span', 'pill ' + classes, text);

/** A button whose click page.js hands to the action of that name, with the subject. */
function actionButton(text, action, subject, about) {
  const attributes = { type: 'button', 'data-action': action, 'data-subject': JSON.stringify(subject) };
  return element('button', { ...attributes, 'aria-label': `${text}: ${about}` }, text);
}

function setText(target, text) {
  redraw(target, text ? [document.createTextNode(text)] : []);
}

/**
 * Makes an element's children like the wanted ones, and touches only what differs, so that the
 * selection, the focus and a click that is under way survive. Rows are told apart by data-key.
 */
function redraw(parent, wanted) {
  const identity = (node, place) => node.nodeName + (node.dataset?.key ? ':' + node.dataset.key : '#' + place);
  const old = new Map([...parent.childNodes].map((node, place) => [identity(node, place), node]));
  const nodes = wanted.map((node, place) => {
    const kept = old.get(identity(node, place));
    old.delete(identity(node, place));
    return kept ? update(kept, node) : node;
  });
  const staying = new Set(nodes);
  [...parent.childNodes].filter(node => !staying.has(node)).forEach(node => node.remove());

  // A node that is moved loses the selection and the focus, so the others move around it.
  const held = [getSelection().anchorNode, document.activeElement];
  let next = parent.firstChild;
  for (const node of nodes) {
    const isAhead = () => next?.compareDocumentPosition(node) === Node.DOCUMENT_POSITION_FOLLOWING;
    if (node === next || (held.some(part => node.contains(part)) && isAhead())) {
      next = node.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

function update(node, wanted) {
  if (node.isEqualNode(wanted)) {
    return node;
  }
  if (node.nodeType === Node.TEXT_NODE) {
    node.data = wanted.data;
    return node;
  }
  node.getAttributeNames().filter(name => !wanted.hasAttribute(name)).forEach(name => node.removeAttribute(name));
  wanted.getAttributeNames().forEach(name => node.setAttribute(name, wanted.getAttribute(name)));
  redraw(node, [...wanted.childNodes]);
  return node;
}
