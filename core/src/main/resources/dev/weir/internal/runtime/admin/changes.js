// The changes in force, and the history.

function ending(change, now) {
  if (change.active) {
    return 'ends in ' + timeLeft(change.until, now);
  }
  if (change.undoneBy) {
    return element('span', '', 'undone by ', element('bdi', '', change.undoneBy), ', ' + moment(change.until));
  }
  return change.kind === 'reset' ? '' : 'ended ' + moment(change.until);
}

function changeRow(change, now) {
  const end = ending(change, now);
  return element('li', { 'data-key': change.id },
    element('div', '',
      element('bdi', 'client', change.what),
      change.reason && element('div', 'reason', change.reason),
      element('div', { class: 'muted small', title: 'Id: ' + change.id },
        element('bdi', '', change.who), ', ' + moment(change.at), end && ' · ', end)),
    change.active && actionButton('Undo', 'undo', { id: change.id, what: change.what }, change.what));
}

function showChangeList(id, { count: all, rows }, now, ifNone) {
  const note = rows.length === 0
    ? (byId('find').value.trim() ? 'None matches the search.' : ifNone)
    : all > rows.length && `These are the newest ${rows.length} of ${count(all)}. Search to find the others.`;
  const noteRow = note ? [element('li', 'muted', note)] : [];
  redraw(byId(id), [...rows.map(change => changeRow(change, now)), ...noteRow]);
}

function showChanges({ changes, now }) {
  showChangeList('active', changes.active, now, 'No change is in force.');
  showChangeList('history', changes.history, now, 'Nothing has ended or been reset.');
}
