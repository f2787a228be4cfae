// How values on vertices and loads on links become colours and sizes, each with its legend.

const valueRamp = share => d3.interpolateViridis(0.22 + 0.73 * share);

function keyEntry(colour, text, dashed) {
  return el('span', {}, swatch(colour, dashed), text);
}

function rampEntry(title, low, high) {
  const ramp = el('span', {class: 'ramp'});
  ramp.style.background = `linear-gradient(90deg, ${d3.range(0, 1.1, 0.25).map(valueRamp)})`;
  return el('span', {}, `${title} ${formatNumber(low)}`, ramp, formatNumber(high));
}

function dotName({name, count, isRest}) {
  if (isRest) return `${name} and ${formatCount(count - 1)} more that are near no seed`;
  return count === 1 ? name : `${name} and ${formatCount(count - 1)} more`;
}

/** A bundle's name is that of its busiest link in the first layer. */
function lineName({name, from, to, count}, {whole, directed}, layer = 0) {
  const ends = `${dotName(from)} ${directed ? '→' : '–'} ${dotName(to)}`;
  if (whole) return `${name}: ${ends}`;
  return `${ends}: ${countOf(count, 'link')}${name && layer === 0 ? `, the busiest ${name}` : ''}`;
}

/** The first `count` of `all` by `measure`, each with an importance from 1 down. */
function foremost(all, count, measure) {
  const sorted = all.toSorted((a, b) => measure(b) - measure(a)).slice(0, count);
  return new Map(sorted.map((one, place) => [one, 1 - place / count]));
}

/** Names such as components: the commonest get a colour each. */
function shadeByName({dots, measure}) {
  const sizes = new Map();
  for (const {value, count, isRest} of dots) {
    if (!isRest) sizes.set(value, (sizes.get(value) ?? 0) + count);
  }
  const names = [...foremost([...sizes.keys()], 8, name => sizes.get(name)).keys()];
  const colour = name => names.includes(name) ? colourOf(names.indexOf(name)) : 'var(--muted)';
  return {
    look: ({value, isRest}) => isRest ?
        {colour: colour(), size: 8} :
        {colour: colour(value), size: 8, detail: `${measure} ${value}`},
    legend: [
      el('span', {}, `${capitalised(measure)}:`),
      names.map(name => keyEntry(colour(name), shortened(name, 30))),
      sizes.size > names.length && keyEntry(colour(), 'the others'),
    ],
  };
}

/** A cost is a colour. Other numbers tend to be skewed, and are also a size. */
function shadeByNumber({dots, measure, detail}) {
  const valued = dots.filter(dot => dot.value !== null);
  const [low, high] = d3.extent(valued, dot => dot.value);
  const isCost = measure === 'cost';
  const share = value => ((value - low) / (high - low) || 0) ** (isCost ? 1 : 0.5);
  const named = foremost(isCost ? [] : valued, 10, dot => dot.value);
  function look(dot) {
    if (dot.value === null) return {kind: 'hollow', detail: 'not reached'};
    return {
      colour: valueRamp(share(dot.value)),
      size: isCost || detail === 'squares' ? 8 : 5 + 9 * share(dot.value),
      detail: `${dot.count > 1 ? 'highest ' : ''}${measure} ${dot.value}`,
      importance: named.get(dot) ?? 0,
      figure: formatNumber(dot.value),
    };
  }
  const hollow = el('span', {}, el('span', {class: 'swatch hollow'}), 'not reached');
  return {
    look,
    legend: [
      valued.length > 0 && rampEntry(capitalised(measure), low, high),
      valued.length < dots.length && hollow
    ],
  };
}

function shadeDots(network) {
  if (!network.measure || network.layers.length > 0) return {look: () => ({})};
  const hasNames = network.dots.some(dot => typeof dot.value === 'string');
  return (hasNames ? shadeByName : shadeByNumber)(network);
}

const fullness = [
  [0.5, 'var(--c0)', 'up to 50% full'], [0.8, 'var(--c4)', 'up to 80%'],
  [1, 'var(--c1)', 'up to 100%'], [Infinity, 'var(--bad)', 'overloaded']
];

/** Width is load, on one scale for all layers. Colour is utilisation, where there is any. */
function shadeByLoad(network, {load, utilization, down, isChange}) {
  const {lines, layers, measure} = network;
  const most = d3.max(layers, layer => d3.max(layer.load, Math.abs)) || 1;
  const hasCapacities = utilization.some(share => share !== null);
  const weight = ({index}) => hasCapacities ? utilization[index] ?? 0 : Math.abs(load[index]);
  const named = foremost(lines.filter(weight), lines.length > 40 ? 6 : 40, weight);
  const closed = new Set(down);
  function colourOfLoad(amount, share) {
    if (amount === 0) return '';
    if (isChange) return amount > 0 ? 'var(--c1)' : 'var(--c0)';
    if (!hasCapacities) return valueRamp(amount / most);
    return share === null ? 'var(--muted)' : fullness.find(([top]) => share <= top)[1];
  }
  function look(line) {
    const [amount, share] = [load[line.index], utilization[line.index]];
    if (closed.has(line.index)) return {kind: 'down', size: 2, detail: 'down'};
    const sign = isChange && amount > 0 ? '+' : '';
    return {
      colour: colourOfLoad(amount, share),
      size: 1.3 + 6 * Math.abs(amount) / most,
      detail: `${measure} ${sign}${amount}${share === null ? '' : `, utilization ${share}`}`,
      label: named.has(line) && (hasCapacities ? formatShare(share) : sign + formatNumber(amount)),
      importance: named.get(line) - 1.001,
    };
  }
  const colours = isChange ? [keyEntry('var(--c1)', 'rises'), keyEntry('var(--c0)', 'falls')] :
      hasCapacities        ? fullness.map(([, colour, text]) => keyEntry(colour, text)) :
                             rampEntry(capitalised(measure), 0, most);
  return {look, legend: [colours, down.length > 0 && keyEntry('var(--bad)', 'down', true)]};
}

function shadeLines(network, layer) {
  if (layer) return shadeByLoad(network, layer);
  const closed = new Set(network.closedLines);
  function look({index, cost}) {
    if (closed.has(index)) return {kind: 'down', size: 2.5, detail: 'closed'};
    if (!network.whole || !network.hasCosts) return {};
    const label =
        network.lines.length <= 40 && ['', 'cost'].includes(network.measure) && formatNumber(cost);
    return {detail: `cost ${cost}`, label, importance: -1};
  }
  return {look, legend: closed.size > 0 && keyEntry('var(--bad)', 'closed', true)};
}
