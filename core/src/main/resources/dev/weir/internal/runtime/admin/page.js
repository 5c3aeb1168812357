'use strict';
// Whatever comes from the server goes into the page as text nodes, never as markup.
const byId = id => document.getElementById(id);
const count = number => number.toLocaleString('en-US');
const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const millis = seconds => seconds === null ? '–' : (seconds * 1000).toFixed(2) + ' ms';
const refusalClass = limit => limit.rule?.shadow ? 'rehearsed' : 'refused';
let rules = new Map();

function element(tag, classes, ...children) {
  const made = ['svg', 'path'].includes(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag);
  made.setAttribute('class', classes);
  made.append(...children);
  return made;
}

async function ask(path, form) {
  const token = byId('token').value.trim();
  const response = await fetch(path, {
    method: form ? 'POST' : 'GET',
    body: form,
    headers: token ? { Authorization: 'Bearer ' + token } : {},
  });
  const answer = await response.json();
  if (!response.ok) {
    throw new Error(answer.error);
  }
  return answer;
}

function chart(limit) {
  const totals = limit.allowedBySecond.map((allowed, i) => allowed + limit.refusedBySecond[i]);
  const peak = Math.max(...totals);
  if (peak === 0) {
    return [element('span', 'muted peak', 'nothing in the last two minutes')];
  }
  const bars = (heights, tops, classes) => {
    const path = element('path', classes);
    const bar = (height, i) => `M${i} ${100 - 100 * tops[i] / peak}h.8v${100 * height / peak}h-.8z`;
    path.setAttribute('d', heights.map(bar).join(''));
    return path;
  };
  const svg = element('svg', '',
    bars(limit.allowedBySecond, limit.allowedBySecond, 'allowed'),
    bars(limit.refusedBySecond, totals, refusalClass(limit)));
  svg.setAttribute('viewBox', `0 0 ${totals.length} 100`);
  svg.setAttribute('preserveAspectRatio', 'none');
  svg.setAttribute('role', 'img');
  svg.setAttribute('aria-label', 'Allowed and refused in each second');
  return [svg, element('span', 'muted peak', `peak ${count(peak)} a second`)];
}

function card(limit) {
  const rule = limit.rule;
  const parts = rule
    ? [rule.scope.join(', '), rule.key.join() === 'global' ? 'shared by all' : 'by ' + rule.key.join(' + '), ...rule.plans]
    : ['made in code, or no longer in the file'];
  return element('article', 'card limit',
    element('div', 'title',
      element('h3', '', limit.name),
      rule?.shadow ? element('span', 'pill', 'shadow') : '',
      element('span', 'allowed', count(limit.allowed) + ' allowed'),
      element('span', refusalClass(limit), count(limit.refused) + (rule?.shadow ? ' would be refused' : ' refused'))),
    element('p', 'muted', parts.filter(part => part).join('  ·  ')),
    ...chart(limit));
}

function figures(state) {
  const enforced = state.limits.filter(limit => !limit.rule?.shadow);
  const recent = field => count(Math.round(sum(enforced.map(limit => sum(limit[field].slice(-10)))) / 10));
  const redis = state.redis ? [
    ['Redis p99', millis(state.redis.p99)],
    ['Redis p999', millis(state.redis.p999)],
    ['Decided without Redis', count(sum(state.limits.map(limit => limit.degraded)))],
  ] : [];
  return [
    ['Allowed a second', recent('allowedBySecond'), 'allowed'],
    ['Refused a second', recent('refusedBySecond'), 'refused'],
    ...redis,
    ['Keys in memory', count(state.trackedKeys)],
    ['Reloads applied / rejected', `${state.reloadsApplied} / ${state.reloadsRejected}`],
  ].map(([name, value, classes]) => element('div', '', element('dt', '', name), element('dd', classes ?? '', value)));
}

function showKeyFields() {
  const sources = (rules.get(byId('limit').value)?.key ?? []).filter((source, _, all) => source !== 'global' || all.length > 1);
  byId('keys').replaceChildren(...sources.map(source =>
    element('label', '', source, Object.assign(element('input', ''), { name: 'key', required: true, autocomplete: 'off' }))));
  byId('result').replaceChildren();
}

function showHealth(text, good) {
  byId('health').textContent = text;
  byId('health').className = 'pill ' + (good ? 'allowed' : 'refused');
}

function show(state) {
  showHealth(state.redis ? (state.redis.up ? 'Redis is up' : 'Redis is down') : 'In memory', state.redis?.up ?? true);
  byId('store').textContent = state.redis ? state.store : '';
  byId('figures').replaceChildren(...figures(state));
  byId('unapplied').hidden = state.unapplied.length === 0;
  byId('reasons').replaceChildren(...state.unapplied.map(each =>
    element('li', '', element('strong', '', each.subject), ': ' + each.reason)));
  byId('limits').replaceChildren(...state.limits.map(card));
  const rows = state.top.map(row => element('tr', '',
    element('td', '', row.client), element('td', '', row.limit), element('td', 'number', count(row.refusals))));
  byId('top').replaceChildren(...(rows.length ? rows : [element('tr', '', element('td', 'muted', 'Nobody so far'))]));

  const outline = known => JSON.stringify([...known].map(([name, rule]) => [name, rule.key]));
  const before = outline(rules);
  rules = new Map(state.limits.filter(limit => limit.rule).map(limit => [limit.name, limit.rule]));
  if (outline(rules) !== before) {
    byId('limit').replaceChildren(...[...rules.keys()].map(name => new Option(name, name)));
    showKeyFields();
  }
}

function standing(each) {
  const whose = [each.plan, each.anonymous ? 'without a key' : ''].filter(part => part).map(part => part + ': ').join('');
  const wait = each.retryAfterSeconds === null ? '' : `, passes in ${count(each.retryAfterSeconds)} s`;
  const state = each.what === 'ban' ? 'banned' : `${count(each.remaining)} of ${count(each.limit)} left`;
  return element('p', '',
    element('strong', each.fits ? 'allowed' : 'refused', state + wait),
    element('br', ''),
    element('span', 'muted', whose + each.what + (each.degraded ? ' (counted here, without Redis)' : '')));
}

async function refresh() {
  try {
    show(await ask('api/state'));
  } catch (problem) {
    showHealth(problem instanceof TypeError ? 'No connection' : problem.message, false);
  }
  setTimeout(refresh, 1000);
}

byId('limit').addEventListener('change', showKeyFields);
byId('lookup').addEventListener('submit', async event => {
  event.preventDefault();
  try {
    const { standings } = await ask('api/' + event.submitter.value, new URLSearchParams(new FormData(event.target)));
    byId('result').replaceChildren(...(standings.length ? standings.map(standing) : [element('p', '', 'Not limited')]));
  } catch (problem) {
    byId('result').replaceChildren(element('p', 'refused', problem.message));
  }
});
refresh();
