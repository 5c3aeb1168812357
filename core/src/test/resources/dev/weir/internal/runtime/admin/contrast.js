// Gives each text of the page with its contrast ratio, as WCAG defines that.
const channels = colour => colour.match(/[\d.]+/g).map(Number);

function luminance(colour) {
  const [red, green, blue] = channels(colour).map(value => value / 255)
    .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function background(part) {
  const colour = getComputedStyle(part).backgroundColor;
  return channels(colour)[3] === 0 ? background(part.parentElement) : colour;
}

return [...document.querySelectorAll('body *')]
  .filter(part => part.checkVisibility())
  .filter(part => [...part.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim()))
  .map(part => {
    const pair = [getComputedStyle(part).color, background(part)].map(colour => luminance(colour) + 0.05);
    return [part.textContent, Math.max(...pair) / Math.min(...pair)];
  });
