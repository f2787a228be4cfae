// The pieces that views are made of. Those that change are {node, update}.

/** A piece whose content `render` makes afresh from the arguments of `update`. */
function piece(node, render) {
  return {
    node,
    update(...values) {
      fill(node, render(...values));
      return this;
    },
  };
}

function card(title, caption, ...children) {
  const heading = [el('h2', {}, title), caption && el('p', {class: 'caption'}, caption)];
  return el('section', {class: 'card'}, heading, children);
}

/** Cards side by side, where there is room. */
function abreast(...cards) {
  return el('div', {class: 'abreast'}, cards);
}

function tiles() {
  const tile = ({label, value, note, tone}) =>
      el('div', {class: `tile ${tone ?? ''}`}, el('dt', {}, label), el('dd', {}, value),
         note ? el('dd', {class: 'note'}, note) : null);
  return piece(el('dl', {class: 'tiles'}), all => all.filter(Boolean).map(tile));
}

/** A remark that takes no room while there is none. */
function remark() {
  return piece(el('p', {class: 'remark'}), text => text || null);
}

/** `tone` is one of good, warn, bad and live, or nothing. */
function badge(text, tone) {
  return el('span', {class: `badge ${tone ?? ''}`}, text);
}

function swatch(colour, dashed) {
  const node = el('span', {class: dashed ? 'swatch dashed' : 'swatch'});
  node.style.color = colour;
  return node;
}

function meter(share, label) {
  const value = Number.isFinite(share) ? share : 0;
  return el('span', {class: 'meter'}, el('progress', {value, 'aria-hidden': 'true'}), label);
}

/** One line, or else one that opens to show the rest. */
function message(text) {
  const first = shortened(text.trim().split('\n')[0], 160);
  if (first === text.trim()) return el('span', {class: 'message'}, text);
  return el('details', {class: 'message'}, el('summary', {}, first), el('pre', {}, text));
}

/**
 * A column is {title, cell, numeric, wide}; the `wide` ones are left out on a narrow screen.
 * `key` tells a row from one update to the next. Rows beyond `most` wait behind a button.
 */
function table(columns, {key, empty = 'Nothing yet.', most = 100, chosen} = {}) {
  const classOf =
      ({numeric, wide}) => [numeric && 'numeric', wide && 'wide'].filter(Boolean).join(' ');
  const heading = column => el('th', {scope: 'col', class: classOf(column)}, column.title);
  const line = row =>
      el('tr', {'data-key': key?.(row), class: chosen?.(row) && 'chosen'},
         columns.map(column => el('td', {class: classOf(column)}, column.cell(row))));
  const made = piece(el('div', {class: 'table'}), rows => {
    if (rows.length === 0) return el('p', {class: 'empty'}, empty);
    const showAll = () => {
      most = Infinity;
      made.update(rows);
    };
    return [
      el('table', {}, el('thead', {}, el('tr', {}, columns.map(heading))),
         el('tbody', {}, rows.slice(0, most).map(line))),
      rows.length > most &&
          el('button', {onclick: showAll}, `Show all ${formatCount(rows.length)}`),
    ];
  });
  return made;
}

/** A list whose choice leads to the address `#view/value`. A choice is [value, text]. */
function picker(label, view) {
  const select = el('select', {onchange: () => go(`${view}/${select.value}`)});
  let shown;
  return {
    node: el('label', {class: 'picker'}, label, select),
    update(choices, value) {
      const option = ([key, text]) =>
          el('option', {value: key, 'data-key': key}, shortened(text, 60));
      fill(select, choices.map(option));
      if (shown !== value || document.activeElement !== select) select.value = shown = value;
      this.node.hidden = choices.length === 0;
    },
  };
}

/** A note that floats over `host`, which must be positioned. */
function tooltip(host) {
  const node = host.appendChild(el('div', {class: 'tooltip', role: 'status', hidden: true}));
  return {
    show(x, y, ...lines) {
      fill(node, lines.flat().filter(Boolean).map(line => el('div', {}, line))).hidden = false;
      const fits = x + 14 + node.offsetWidth <= host.clientWidth;
      node.style.left = `${Math.max(0, fits ? x + 14 : x - 14 - node.offsetWidth)}px`;
      node.style.top = `${y}px`;
    },
    hide() {
      node.hidden = true;
    },
  };
}

/** Lets the arrow keys, Home and End choose among things. `state` gives [current, count]. */
function stepByKeys(node, state, choose) {
  node.onkeydown = event => {
    const [current, count] = state();
    const to = {ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: count}[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    choose(Math.max(0, Math.min(to, count - 1)));
  };
}
