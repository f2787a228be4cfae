// Where a network's dots go: at their coordinates, or else where d3's forces leave them.

/** The hops from `start` to each dot that it reaches. */
function hopsFrom(start) {
  const hops = new Map([[start, 0]]);
  for (const [dot, count] of hops) {
    for (const other of dot.neighbours) {
      if (!hops.has(other)) hops.set(other, count + 1);
    }
  }
  return hops;
}

/** Forces cannot undo a fold, so each dot starts at its hops from far-apart dots. */
function unfold(dots, spacing) {
  const greatest = (among, measure) => among[d3.scan(among, (a, b) => measure(b) - measure(a))];
  const hub = hopsFrom(greatest(dots, dot => dot.neighbours.length));
  const part = [...hub.keys()];
  const farthest = (...from) =>
      hopsFrom(greatest(part, dot => d3.min(from, hops => hops.get(dot))));
  const west = farthest(hub);
  const east = farthest(west);
  const north = farthest(west, east);
  const south = farthest(west, east, north);
  for (const dot of part) {
    dot.x = spacing * ((west.get(dot) - east.get(dot)) / 2 + Math.cos(dot.index) / 4);
    dot.y = spacing * ((north.get(dot) - south.get(dot)) / 2 + Math.sin(dot.index) / 4);
  }
}

/** Turns the dots so that they lie along the page's width. */
function layFlat(dots) {
  const [x0, y0] = [d3.mean(dots, dot => dot.x), d3.mean(dots, dot => dot.y)];
  const shear = d3.sum(dots, ({x, y}) => 2 * (x - x0) * (y - y0));
  const angle = Math.atan2(shear, d3.sum(dots, ({x, y}) => (x - x0) ** 2 - (y - y0) ** 2)) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (const dot of dots) [dot.x, dot.y] = [dot.x * cos + dot.y * sin, dot.y * cos - dot.x * sin];
}

function springsOf(lines) {
  const pairs = new Map(lines.filter(({from, to}) => from !== to).map(line => [line.pair, line]));
  return [...pairs.values()].map(({from, to}) => ({source: from, target: to}));
}

function layOutFreely(dots, lines) {
  unfold(dots, 30);
  const pull = dots.length > 100 ? 0.008 : 0.03;
  const pullOf = dot => dot.neighbours.length > 0 ? pull : 0.4;
  const ticks = dots.length > 300 ? 120 : 300;
  d3.forceSimulation(dots)
      .stop()
      .alphaDecay(1 - 0.001 ** (1 / ticks))
      .force('links', d3.forceLink(springsOf(lines)).distance(30).iterations(2))
      .force('apart', d3.forceManyBody().strength(dots.length > 100 ? -45 : -160))
      .force('x', d3.forceX().strength(pullOf))
      .force('y', d3.forceY().strength(pullOf))
      .tick(ticks);
  layFlat(dots);
}

/** Those without coordinates settle beside their neighbours. */
function layOutTheRest(dots, lines) {
  const placed = dots.filter(dot => dot.at);
  for (const dot of dots) {
    const near = dot.at ? [dot] : dot.neighbours.filter(other => other.at);
    [dot.x, dot.y] = [0, 1].map(axis => d3.mean(near.length ? near : placed, ({at}) => at[axis]));
    if (dot.at) [dot.fx, dot.fy] = dot.at;
  }
  if (placed.length === dots.length) return;
  const springs = springsOf(lines).filter(({source, target}) => !source.at || !target.at);
  d3.forceSimulation(dots)
      .stop()
      .force('links', d3.forceLink(springs).distance(400))
      .force('apart', d3.forceCollide(dot => dot.at ? 0 : 150))
      .tick(60);
}

/** Makes objects of a drawing's rows, and gives each dot an `x` and a `y`. */
function layOutNetwork(drawing) {
  const dots = drawing.dots.map(
      ([name, count, at, value], index) => ({index, name, count, at, value, neighbours: []}));
  const parallels = new Map();
  const lines = drawing.lines.map(([start, end, count, name, cost], index) => {
    const [from, to] = [dots[start], dots[end]];
    const pair = `${Math.min(start, end)} ${Math.max(start, end)}`;
    const line = {index, from, to, count, name, cost, pair};
    line.parallels = parallels.get(pair) ?? [];
    parallels.set(pair, line.parallels);
    if (line.parallels.push(line) === 1 && from !== to) {
      from.neighbours.push(to);
      to.neighbours.push(from);
    }
    return line;
  });
  const way = ({from, to}) => from.index < to.index ? 1 : -1;
  for (const lanes of parallels.values()) {
    lanes.toSorted((a, b) => way(a) - way(b)).forEach((line, place) => {
      line.lane = (place - (lanes.length - 1) / 2) * way(line);
    });
  }
  if (dots.length > 0) (drawing.coordinates ? layOutTheRest : layOutFreely)(dots, lines);
  return {...drawing, dots, lines, parallels, whole: drawing.detail === 'whole'};
}
