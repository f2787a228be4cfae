// A network as SVG. A view says how each dot and line looks, and this puts them in their places.

/** The path of a line between two points. Parallel lines fan out, and opposite ones keep right. */
function lineCourse(line, [x0, y0], [x1, y1], arrow) {
  if (line.from === line.to)
    return {d: `M${x0},${y0}c-18,-26 18,-26 0,0`, middle: [x0, y0 - 19], outwards: [0, -1]};
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  const [ux, uy] = [(x1 - x0) / length, (y1 - y0) / length];
  const bend = line.lane * Math.min(length / 9, 18, 60 / line.parallels.length);
  const [x, y] = [(x0 + x1) / 2 - uy * bend, (y0 + y1) / 2 + ux * bend];
  const round = (...numbers) => numbers.map(number => number.toFixed(1));
  let d =
      `M${round(x0, y0)}${bend ? `Q${round(x - uy * bend, y + ux * bend)} ` : 'L'}${round(x1, y1)}`;
  if (arrow && length > 8 * arrow) {
    const wing = side => round(x - arrow * (ux + side * uy), y - arrow * (uy - side * ux));
    d += `M${wing(0.8)}L${round(x, y)}L${wing(-0.8)}`;
  }
  const side = Math.sign(line.lane) || (ux > 0 ? -1 : 1);
  return {d, middle: [x, y], outwards: [-uy * side, ux * side]};
}

/** As many of the labels as fit, each at the first of its `spots` that covers no earlier one. */
function fitLabels(labels, taken, width, height) {
  const overlaps = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
  return labels.flatMap(({text, spots, kind}) => {
    const half = 3.5 * text.length + 2;
    for (const [x, y] of spots(half)) {
      const box = [x - half, y - 7, x + half, y + 7];
      const outside = box[0] < 0 || box[1] < 0 || box[2] > width || box[3] > height;
      if (outside || taken.some(other => overlaps(box, other))) continue;
      taken.push(box);
      return svg('text', {x, y: y + 4, class: kind}, text);
    }
    return [];
  });
}

/**
 * `update` takes {dot, line, routes}. The first two give a look: {size, colour, kind, text} and,
 * for a label, {label, importance}. A route is {stops, lines, colour, size}.
 */
function networkMap(network) {
  const {dots, lines} = network;
  const marks = (tag, all) => all.map(() => svg(tag, {role: 'img'}));
  const [dotMarks, lineMarks] = [marks('circle', dots), marks('path', lines)];
  const [routeMarks, labelMarks] = ['routes', 'labels'].map(name => svg('g', {class: name}));
  const lineGroup = svg('g', {class: 'links'}, lineMarks);
  const dotGroup = svg('g', {class: 'dots'}, dotMarks.toReversed());  // The kept ones on top.
  const layers = network.whole ? [routeMarks, dotGroup] : [dotGroup, routeMarks];
  const picture = svg('svg', {width: '100%'}, lineGroup, layers, labelMarks);
  const zoom = d3.zoom().scaleExtent([1, 40]).on('zoom', () => {
    view = d3.event.transform;
    cancelAnimationFrame(pending);
    pending = requestAnimationFrame(() => paint(true));
  });
  // A plain wheel or finger scrolls the page, until the map is zoomed.
  zoom.filter(() => d3.event.type === 'wheel' ? d3.event.ctrlKey : view.k > 1 && !d3.event.button);
  const zoomer = (text, label, factor) =>
      el('button', {'aria-label': label, onclick: () => zoom.scaleBy(d3.select(picture), factor)},
         text);
  const node =
      el('div', {class: 'map'}, picture,
         el('div', {class: 'zoom'}, zoomer('+', 'Zoom in', 2), zoomer('−', 'Zoom out', 0.5)));
  const tip = tooltip(node);
  const [[left, right], [top, bottom]] = ['x', 'y'].map(axis => d3.extent(dots, dot => dot[axis]));
  let [view, pending, looks, size] = [d3.zoomIdentity, 0];

  function measure(width) {
    const margin = dots.length > 100 ? 16 : 36;
    const tallest = dots.length <= 20 ? 380 : Math.max(540, Math.min(0.6 * width, 720));
    const fit = (room, span) => (room - 2 * margin) / (span || 1);
    const scale = Math.min(fit(width, right - left), fit(tallest, bottom - top));
    const height = Math.max(240, scale * (bottom - top) + 2 * margin);
    // A layout's distances mean nothing, so it may stretch a little to fill the room.
    const stretch = (room, span) =>
        network.coordinates ? scale : Math.min(1.7 * scale, fit(room, span));
    size = {width, height, x: stretch(width, right - left), y: stretch(height, bottom - top)};
    size.area = ((right - left) * size.x + 2 * margin) * ((bottom - top) * size.y + 2 * margin);
    picture.setAttribute('height', height);
    const corners = [[0, 0], [width, height]];
    d3.select(picture).call(zoom.extent(corners).translateExtent(corners));
    paint(true);
  }

  const screen = (x, y) => view.apply([
    size.width / 2 + (x - (left + right) / 2) * size.x,
    size.height / 2 + (y - (top + bottom) / 2) * size.y
  ]);
  const placeOf = dot => screen(dot.x, dot.y);

  function dressMark(mark, {kind = '', colour = '', text}, attributes) {
    for (const [name, value] of Object.entries({...attributes, class: kind, 'aria-label': text})) {
      if (mark.getAttribute(name) !== String(value)) mark.setAttribute(name, value);
    }
    mark.style.color = colour;
  }

  function paintLines(grain, labels) {
    const hasArrows = network.directed && lines.length / view.k ** 2 < 400;
    for (const line of lines) {
      const look = looks.line(line);
      const thickness = Math.max(0.6, (look.size ?? 1.5) * grain);
      const arrow = hasArrows ? 3 + thickness / 2 : 0;
      const {d, middle: [x, y], outwards: [dx, dy]} =
          lineCourse(line, placeOf(line.from), placeOf(line.to), arrow);
      dressMark(lineMarks[line.index], look, {d, 'stroke-width': thickness.toFixed(2)});
      if (!look.label) continue;
      const gap = 3 + (arrow || thickness / 2);
      const [[x0, y0], [x1, y1]] = [line.from, line.to].map(placeOf);
      const beside = (half, side, shift = 0) =>
          [x + shift * (x1 - x0) + side * dx * (half + gap),
           y + shift * (y1 - y0) + side * dy * (7 + gap)];
      // A straight line's label can slide along it, so the others choose first.
      const ways = line.lane ? [[1], [1, 0.12], [1, -0.12]] :
                               [0, -0.2, 0.2].flatMap(shift => [[1, shift], [-1, shift]]);
      const spots = half => ways.map(way => beside(half, ...way));
      const label = {...look, text: look.label, spots, kind: 'of-link', middle: [x, y]};
      line.lane ? labels.unshift(label) : labels.push(label);
    }
  }

  function routeMark({stops, lines: own, colour, size: thickness, text}) {
    const course = line => lineCourse(line, placeOf(line.from), placeOf(line.to)).d;
    const d = own ? own.map(course).join('') : d3.line()(stops.map(stop => screen(...stop)));
    return svg(
        'path', {d, color: colour, 'stroke-width': thickness, role: 'img', 'aria-label': text});
  }

  let lineLabels = [];
  function paint(linesToo) {
    if (!size || !looks) return;
    const room = Math.sqrt(size.area / dots.length) * view.k;
    const grain = Math.max(0.22, Math.min(1.15, Math.sqrt(room / 100)));
    if (linesToo) paintLines(Math.max(grain, 0.45), lineLabels = []);
    const labels = [...lineLabels];
    const taken = labels.map(({middle: [x, y]}) => [x - 2, y - 2, x + 2, y + 2]);
    for (const dot of dots) {
      const look = looks.dot(dot);
      const [x, y] = placeOf(dot);
      const tile = network.detail === 'squares' && dot.index >= network.kept;
      const least = look.kind?.includes('end') ? 6 : 0.8;
      const usual = tile ? network.side * size.x * view.k * 0.08 : grain;
      const r = Math.max(least, (look.size ?? 6) * usual);
      const place = {cx: x.toFixed(1), cy: y.toFixed(1), r: r.toFixed(1)};
      dressMark(dotMarks[dot.index], look, {...place, 'data-name': dot.name});
      if (room > 45 || look.importance > 0) taken.push([x - r, y - r, x + r, y + r]);
      if (!look.label || !(room > 45 || look.importance > 0)) continue;
      const spots =
          half => [[x, y - r - 9], [x, y + r + 9], [x + r + half + 2, y], [x - r - half - 2, y]];
      labels.push({importance: 0, ...look, text: shortened(look.label, 26), spots, kind: 'of-dot'});
    }
    labels.sort((a, b) => b.importance - a.importance);
    fill(labelMarks, fitLabels(labels, taken, size.width, size.height));
    fill(routeMarks, (looks.routes ?? []).map(routeMark));
  }

  picture.onpointermove = ({target, clientX, clientY}) => {
    const {left, top} = node.getBoundingClientRect();
    const text = target.getAttribute('aria-label');
    text ? tip.show(clientX - left, clientY - top + 12, text) : tip.hide();
  };
  picture.onpointerleave = tip.hide;
  onResize(node, measure);

  return {
    node,
    update(given) {
      const linesToo = given.line !== looks?.line;
      looks = given;
      paint(linesToo);
      return this;
    },
  };
}
