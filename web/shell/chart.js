// Lines, areas and bars over one axis. The pointer and the arrow keys read off values.

/**
 * `update` takes series, each {name, points: [[x, y]...], dashed, colour}. A dashed series is
 * always a line. Areas and bars are stacked. `zero: false` lets a line's axis start above 0.
 */
function chart(options = {}) {
  const {kind = 'line', format = formatNumber, formatX = formatNumber, height = 220} = options;
  const picture = d3.select(svg('svg', {height, width: '100%', 'aria-hidden': 'true'}));
  const legend = el('div', {class: 'legend'});
  const label = [options.y, options.x].filter(Boolean).join(' by ');
  const node =
      el('div', {class: 'chart', tabindex: 0, role: 'group', 'aria-label': label}, legend,
         picture.node());
  const tip = tooltip(node);
  const [yAxis, xAxis, marks] =
      ['axis grid', 'axis', 'marks'].map(name => picture.append('g').attr('class', name));
  const cursor = picture.append('line').attr('class', 'cursor');
  const titles = picture.append('g').attr('class', 'titles').node();
  const [x, y] = [d3.scaleLinear(), d3.scaleLinear()];
  let series = [];
  let places = [];  // Every x, in order.
  let current = -1;

  function draw() {
    const width = node.clientWidth;
    if (width === 0) return;
    const [top, bottom] = [options.y ? 26 : 10, height - (options.x ? 40 : 24)];
    const yTicks = fitHeights(y.range([bottom, top]), series, format, options.zero ?? true);
    const left = 14 + 6.6 * d3.max(yTicks, tick => format(tick).length);
    const gap = d3.min(d3.pairs(places), ([a, b]) => b - a) ?? 1;
    const pad = kind === 'bars' || places.length < 2 ? gap / 2 : 0;
    x.domain([(places[0] ?? 0) - pad, (places.at(-1) ?? 0) + pad]).range([left, width - 14]);
    const whole = places.every(Number.isInteger);
    const xTicks = x.ticks(width / 90).filter(tick => !whole || Number.isInteger(tick));

    yAxis.attr('transform', `translate(${left},0)`)
        .call(d3.axisLeft(y)
                  .tickValues(yTicks)
                  .tickFormat(format)
                  .tickSize(left + 14 - width)
                  .tickPadding(8));
    xAxis.attr('transform', `translate(0,${bottom})`)
        .call(d3.axisBottom(x).tickValues(xTicks).tickFormat(formatX).tickSizeOuter(0));
    cursor.attr('y1', top).attr('y2', bottom);
    fill(
        titles, svg('text', {y: 12}, options.y),
        svg('text', {x: (left + width) / 2, y: height - 4, 'text-anchor': 'middle'}, options.x));
    const look = kind === 'bars' && places.length > 128 ? 'area' : kind;
    fill(marks.node(), series.map(one => seriesMarks(one, look, x, y, gap)));
  }

  function point(index) {
    current = index;
    const place = places[index];
    cursor.classed('shown', place !== undefined);
    if (place === undefined) return tip.hide();
    cursor.attr('x1', x(place)).attr('x2', x(place));
    const lines = series.slice(0, 12).map(({name, colour, points}) => {
      const found = points.findLast(([at]) => at <= place);
      return found && el('span', {}, swatch(colour), `${name ?? options.y}: ${format(found[1])}`);
    });
    tip.show(x(place), 30, el('strong', {}, `${options.x ?? ''} ${formatX(place)}`), lines);
  }

  node.onpointermove = event => {
    const at = x.invert(event.clientX - node.getBoundingClientRect().left);
    point(d3.scan(places, (a, b) => Math.abs(a - at) - Math.abs(b - at)) ?? -1);
  };
  node.onpointerleave = node.onblur = () => point(-1);
  stepByKeys(node, () => [current, places.length], point);
  onResize(node, draw);

  return {
    node,
    update(given) {
      series = stackSeries(given, kind !== 'line');
      places = [...new Set(series.flatMap(one => one.points.map(([at]) => at)))].sort(d3.ascending);
      const entry = ({name, colour, dashed}) => el('span', {}, swatch(colour, dashed), name);
      fill(
          legend,
          series.length > 1 ? series.filter(one => one.name).slice(0, 12).map(entry) : null);
      draw();
      return this;
    },
  };
}

/** Gives each series a colour, and each of its points a third number: the height it stands on. */
function stackSeries(series, stacked) {
  const heights = new Map();
  return series.map((one, index) => {
    const points = one.points.filter(point => point.every(Number.isFinite)).map(([at, value]) => {
      if (!stacked || one.dashed) return [at, value, 0];
      const base = heights.get(at) ?? 0;
      heights.set(at, base + value);
      return [at, value, base];
    });
    return {...one, colour: one.colour ?? colourOf(index), points};
  });
}

/** Sets the scale's domain, and gives its ticks. */
function fitHeights(scale, series, format, zero) {
  const heights = series.flatMap(one => one.points.map(([, value, base]) => base + value));
  let [low, high] = d3.extent(zero || heights.length === 0 ? [0, ...heights] : heights);
  if (low === high) [low, high] = [Math.min(low, 0), Math.max(high, 0) || 1];
  const unit = format.unit?.(high) ?? 1;
  const units = d3.scaleLinear().domain([low / unit, high / unit]).nice(4);
  scale.domain(units.domain().map(end => end * unit));
  const ticks = units.ticks(4).map(tick => tick * unit);
  const distinct = ticks.filter(tick => format !== formatCount || Number.isInteger(tick));
  return distinct.length > 0 ? distinct : [0];
}

function seriesMarks({points, colour, dashed}, kind, x, y, gap) {
  const [across, top] = [([at]) => x(at), ([, value, base]) => y(base + value)];
  const group = (...marks) => svg('g', {class: 'series', color: colour}, marks);
  if (kind === 'bars' && !dashed) {
    const width = Math.max(1, Math.min(64, 0.8 * (x(gap) - x(0))));
    const bar = point =>
        `M${across(point) - width / 2},${y(point[2])}V${top(point)}h${width}V${y(point[2])}z`;
    return group(svg('path', {class: 'bars', d: points.map(bar).join('')}));
  }
  const area = d3.area().x(across).y0(([, , base]) => y(base)).y1(top);
  const dot = point => svg('circle', {cx: across(point), cy: top(point), r: 2.5});
  return group(
      kind === 'area' && !dashed && svg('path', {class: 'area', d: area(points)}),
      svg('path', {class: dashed ? 'line dashed' : 'line', d: d3.line().x(across).y(top)(points)}),
      points.length <= 30 && !dashed && points.map(dot));
}
