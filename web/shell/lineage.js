// Stages as boxes of datasets. Dagre lays out the inside of each box, and then the boxes.

const stepWidth = 196;
const lineHeight = 16;
const stagePadding = {
  side: 14,
  top: 50,
  bottom: 14
};

function dagreLayout(options, nodes, edges) {
  const graph = new dagre.graphlib.Graph().setGraph(options).setDefaultEdgeLabel(() => ({}));
  for (const [id, {width, height}] of nodes) graph.setNode(id, {width, height});
  for (const [from, to] of edges) {
    if (from !== to && graph.hasNode(from) && graph.hasNode(to)) graph.setEdge(from, to);
  }
  dagre.layout(graph);
  return graph;
}

/** A long name, such as that of a chain of operators, takes up to three lines. */
function linesOfName(name) {
  const lines = name.match(/\S.{0,21}(?=\s|$)|\S.{0,21}/gu) ?? [''];
  return lines.length > 3 ? [lines[0], lines[1], `… ${lines.at(-1)}`] : lines;
}

function sizeOfStep({name}) {
  return {width: stepWidth, height: 28 + lineHeight * linesOfName(name).length};
}

function layOutStage(steps) {
  const inside = dagreLayout(
      {ranksep: 22, nodesep: 14}, steps.map(step => [step.dataset, sizeOfStep(step)]),
      steps.flatMap(step => step.parents.map(parent => [parent, step.dataset])));
  const {width, height} = steps.length > 0 ? inside.graph() : {width: stepWidth, height: 0};
  return {
    inside,
    width: width + 2 * stagePadding.side,
    height: height + stagePadding.top + stagePadding.bottom,
  };
}

/** Where a stage reads what an earlier one computed: {from, to} are their indices. */
function handOvers(stages) {
  const makers = new Map();
  return stages.flatMap(
      ({steps, tasks}, to) => steps.flatMap(({dataset, kind, cached, reused}, index) => {
        const computed = !reused && (index === steps.length - 1 || kind === 'narrow');
        const earlier = makers.get(dataset) ?? [];
        const stored = computed && (cached || kind !== 'narrow') && tasks?.succeeded !== 0;
        if (stored) makers.set(dataset, [...earlier, to]);
        return computed ? [] : earlier.map(from => ({from, to, dataset}));
      }));
}

/** A line, and its head. That points as the line's last leg does. */
function drawArrow(path, [fromX, fromY], [x, y], kind = '') {
  const turn = Math.atan2(y - fromY, x - fromX) * 180 / Math.PI;
  return svg(
      'g', {class: `arrow ${kind}`}, svg('path', {d: path}),
      svg('polygon',
          {points: '0,0 -8,-4 -8,4', transform: `translate(${x},${y}) rotate(${turn})`}));
}

function drawStep(step, {x, y, width, height}, isRoot) {
  const line = (text, index) =>
      svg('text', {y: 19 + index * lineHeight - height / 2, class: 'name'}, text);
  const stored = step.reused && (step.cached ? 'from the cache' : 'already there');
  const role = {shuffle: isRoot ? 'written' : 'read', loop: isRoot ? 'loop' : 'result'}[step.kind];
  const fact = step.cached ? stored || 'cached' : role || stored;
  const facts = [countOf(step.partitions, 'partition'), fact].filter(Boolean).join(' · ');
  const classes = ['step', step.kind, step.cached && 'cached', step.reused && 'reused'];
  return svg(
      'g', {class: classes.filter(Boolean).join(' '), transform: `translate(${x},${y})`},
      svg('title', {}, `${step.name} (dataset ${step.dataset})`),
      svg('rect',
          {x: -width / 2, y: -height / 2, width, height, rx: step.kind === 'action' ? 22 : 7}),
      linesOfName(step.name).map(line), svg('text', {y: height / 2 - 9, class: 'facts'}, facts));
}

function drawStage(stage, {inside, width, height}, corner) {
  const arrow = edge => {
    const points = inside.edge(edge).points.map(({x, y}) => [x, y]);
    return drawArrow(d3.line().curve(d3.curveBasis)(points), ...points.slice(-2));
  };
  const last = stage.steps.at(-1);
  return svg(
      'g', {class: `stage ${stage.tone ?? ''}`, transform: `translate(${corner.x},${corner.y})`},
      svg('rect', {width, height, rx: 10}),
      svg('circle', {cx: stagePadding.side + 5, cy: 17, r: 5, fill: colourOf(stage.id)}),
      svg('text', {x: stagePadding.side + 16, y: 22, class: 'title'}, `Stage ${stage.id}`),
      svg('text', {x: stagePadding.side, y: 39, class: 'facts'}, stage.note),
      svg('g', {transform: `translate(${stagePadding.side},${stagePadding.top})`},
          inside.edges().map(arrow),
          stage.steps.map(step => drawStep(step, inside.node(step.dataset), step === last))));
}

function layOutLineage(stages, across) {
  const boxes = stages.map(stage => layOutStage(stage.steps));
  const links = handOvers(stages);
  const outside = dagreLayout(
      {
        rankdir: across ? 'LR' : 'TB',
        ranksep: across ? 64 : 36,
        nodesep: 20,
        marginx: 2,
        marginy: 2
      },
      boxes.entries(), links.map(({from, to}) => [from, to]));
  const corners = boxes.map((box, index) => {
    const {x, y} = outside.node(index);
    return {x: x - box.width / 2, y: y - box.height / 2};
  });
  const port = (index, dataset, side) => {
    const {x, y, width, height} = boxes[index].inside.node(dataset);
    return [
      corners[index].x + stagePadding.side + x + (across ? side * width / 2 : 50),
      corners[index].y + stagePadding.top + y + (across ? 0 : side * height / 2),
    ];
  };
  const paths = links.map(({from, to, dataset}) => {
    const [[x0, y0], [x, y]] = [port(from, dataset, 1), port(to, dataset, -1)];
    const [early, late] = across ? [[x - 40, y0], [x - 60, y]] : [[x0, y - 60], [x, y - 70]];
    return [`M${x0},${y0}C${early} ${late} ${x},${y}`, late, [x, y]];
  });
  return {boxes, corners, paths, ...outside.graph()};
}

/** `update` takes {stages}, each {id, steps, note, tone}, in the order in which they ran. */
function lineage() {
  const picture =
      el('div', {class: 'lineage', tabindex: 0, role: 'group', 'aria-label': 'Lineage'});
  const key = (name, text) => el('span', {}, el('span', {class: `sample ${name}`}), text);
  const legend =
      el('div', {class: 'legend'}, key('narrow', 'Computed in passing'), key('shuffle', 'Shuffle'),
         key('loop', 'Loop'), key('cached', 'Cached'), key('reused', 'Read from where it lies'));
  const node = el('div', {}, picture, legend);
  let stages = [];
  let layout = {};

  function draw() {
    const room = picture.clientWidth;
    if (room === 0 || stages.length === 0) return void fill(picture);
    const shape = JSON.stringify([room > 600, stages.map(stage => stage.steps)]);
    if (shape !== layout.shape) layout = {shape, ...layOutLineage(stages, room > 600)};
    const {width, height, boxes, corners, paths} = layout;
    const scale = Math.max(0.7, Math.min(1, room / width));
    fill(
        picture,
        svg('svg',
            {viewBox: `0 0 ${width} ${height}`, width: width * scale, height: height * scale},
            stages.map((stage, index) => drawStage(stage, boxes[index], corners[index])),
            paths.map(path => drawArrow(...path, 'between'))));
  }
  onResize(picture, draw);

  return {
    node,
    update(given) {
      stages = given.stages;
      draw();
      return this;
    },
  };
}

/** The stages that would compute the last of `steps`, whose parents come before them. */
function cutIntoStages(steps) {
  const roots = new Set([steps.at(-1)?.dataset]);
  const stages = [];
  for (const root of steps.toReversed()) {
    if (!roots.has(root.dataset)) continue;
    const wanted = new Set([root.dataset]);
    const inside = [];
    for (const step of steps.toReversed()) {
      if (!wanted.has(step.dataset)) continue;
      const isInput = step.reused || (step !== root && step.kind !== 'narrow');
      if (!isInput) step.parents.forEach(parent => wanted.add(parent));
      if (isInput && !step.reused) roots.add(step.dataset);
      inside.unshift(isInput ? {...step, parents: []} : step);
    }
    stages.unshift(inside);
  }
  return stages.map((inside, index) => ({id: index + 1, steps: inside}));
}

defineSection('lineage', (root, {steps}) => {
  const picture = lineage();
  root.append(card(
      'Lineage', 'Nothing is computed until an action asks. Each shuffle or loop ends a stage.',
      picture.node));
  picture.update({stages: cutIntoStages(steps)});
});
