// What a timeline is drawn of: a band for each executor, and in it a lane for each core.

const everyLane = -1;
const mostColouredStages = 100;

function runningBars(run) {
  return run.executors.flatMap(
      ({id: executor, running}) =>
          running.filter(task => !task[4]).map(([lane, start, stage, partition]) => ({
                                                 executor,
                                                 lane,
                                                 start,
                                                 end: run.now,
                                                 stage,
                                                 partition,
                                                 tasks: 1,
                                                 running: true
                                               })));
}

/** Thousands of slivers would look like one solid bar, so those that end together are joined. */
function joinSlivers(bars, grain) {
  if (bars.length < 1000) return bars;
  const isSliver = bar => bar.end - bar.start < grain && !bar.running;
  const place = (bar, index) =>
      isSliver(bar) ? `${bar.executor} ${bar.lane} ${Math.floor(bar.end / grain)}` : index;
  const joined = [...Map.groupBy(bars, place).values()].map(group => {
    const sum = field => d3.sum(group, bar => bar[field]);
    const sums = {busy: sum('busy'), tasks: sum('tasks'), failed: sum('failed')};
    return {...group.at(-1), start: group[0].start, ...sums};
  });
  return joined.sort((a, b) => a.end - b.end);
}

/** Where each executor's band lies. */
function layOutBands(executors, bars) {
  const lanes = new Map(executors.map(({id, cores}) => [id, Math.max(1, Math.min(cores, 256))]));
  for (const {executor, lane} of bars)
    lanes.set(executor, Math.max(lanes.get(executor) ?? 1, lane + 1));
  const laneHeight = Math.max(2, Math.min(26, Math.floor(420 / d3.sum(lanes.values()))));
  let bottom = 0;
  const bands = new Map(executors.map(executor => {
    const [top, height] = [bottom + 22, Math.max(12, laneHeight * lanes.get(executor.id))];
    bottom = top + height + 6;
    return [executor.id, {executor, top, height, laneHeight: height / lanes.get(executor.id)}];
  }));
  return {bands, bottom};
}

function boxOfBar(bar, band, x) {
  const [left, right] = [x(bar.start), x(bar.end)];
  const height = bar.lane === everyLane ? band.height : band.laneHeight;
  return {
    bar,
    left,
    top: band.top + Math.max(bar.lane, 0) * band.laneHeight,
    width: right - left > 4 ? right - left - 1 : Math.max(right - left, 0.8),
    height: height > 5 ? height - 2 : height,
  };
}

/** One path for each look, since thousands of elements would be slow. */
function drawBars(boxes, byStage) {
  const look = ({bar}) => {
    const busy = bar.tasks > 1 ? bar.busy / (bar.end - bar.start) || 1 : 1;
    const opacity = 0.25 + 0.75 * Math.min(1, Math.round(8 * busy) / 8);
    return JSON.stringify({
      class: bar.running ? 'bars running' :
          bar.failed     ? 'bars failed' :
                           'bars',
      color: bar.failed ? 'var(--bad)' : colourOf(byStage ? bar.stage : 0),
      opacity,
    });
  };
  const outline = ({left, top, width, height}) =>
      `M${left.toFixed(1)},${top}h${width.toFixed(1)}v${height}h-${width.toFixed(1)}z`;
  return [...Map.groupBy(boxes, look)].map(
      ([style, alike]) => svg(
          'path', {...JSON.parse(style), fill: 'currentColor', d: alike.map(outline).join('')}));
}

function drawBand({executor, top, height}, x, run) {
  const [left, right] = [x(executor.start), x(executor.end ?? run.now)];
  const gone = executor.end !== null && executor.end <= x.domain()[1];
  const facts = [
    executor.cores > 0 && countOf(executor.cores, 'core'),
    gone && `${executor.planned ? 'let go' : 'lost'} at ${formatMoment(executor.end)}`,
  ];
  return svg(
      'g', {},
      svg('rect', {class: 'band', x: left, y: top, width: right - left, height: height - 2}),
      svg('text', {class: 'who', y: top - 6}, `Executor ${executor.id}`,
          svg('tspan', {class: 'what', dx: 8}, facts.filter(Boolean).join(' · '))),
      gone && !executor.planned &&
          svg('path', {class: 'loss', d: `M${right},${top - 3}v${height + 4}`}));
}

function describeBar(bar, run) {
  const stage = el('strong', {}, stageName(bar.stage, run));
  const length = formatSeconds(bar.running ? bar.end - bar.start : bar.busy);
  if (bar.tasks > 1) {
    const failed = bar.failed > 0 && `${formatCount(bar.failed)} failed`;
    return [
      stage, `${countOf(bar.tasks, 'task')}, the last of this stage`, `Busy for ${length}`, failed
    ];
  }
  const outcome = bar.running ? 'Running for' : bar.failed ? 'Failed after' : 'Took';
  const what = bar.lane === everyLane ? 'Its share of the loop' : `Partition ${bar.partition}`;
  return [stage, `${what}, on executor ${bar.executor}`, `${outcome} ${length}`];
}

function barLegend(bars, stages, run) {
  const entry = (colour, text) => el('span', {}, swatch(colour), shortened(text, 40));
  return [
    stages.length <= 8 ? stages.map(id => entry(colourOf(id), stageName(id, run))) :
                         el('span', {},
                            stages.length <= mostColouredStages ? 'Colours tell stages apart.' :
                                                                  'Zoom in to tell stages apart.'),
    bars.some(bar => bar.failed) && entry('var(--bad)', 'Failed or lost'),
    bars.some(bar => bar.running) && el('span', {}, 'Dashed: not finished'),
  ];
}

function joinedRemark(bars, run) {
  const joined = d3.sum(bars, bar => bar.tasks > 1 ? bar.tasks : 0);
  return [
    joined > 0 &&
        `To keep the driver small, ${
            countOf(
                joined,
                'older task')} are joined with their neighbours. A paler bar was less busy.`,
    run.dropped.tasks > 0 && `${countOf(run.dropped.tasks, 'early task')} are not drawn.`,
  ].filter(Boolean)
      .join(' ');
}
