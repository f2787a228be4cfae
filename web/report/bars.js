// Rows of a label, a bar and a figure, for a grid of class `bar-rows`.

function barRow(label, share, colour, figure) {
  const bar = el('span', {class: 'bar'});
  bar.style.width = `${100 * (Number.isFinite(share) ? share : 0)}%`;
  bar.style.background = colour;
  return el(
      'div', {class: 'bar-row'}, el('span', {}, label), el('span', {class: 'track'}, bar),
      el('span', {class: 'numeric'}, figure));
}
