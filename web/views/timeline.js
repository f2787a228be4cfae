// Tasks over time: a band for each executor, and in it a lane for each core.

const everyLane = -1;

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
function drawBars(boxes) {
  const look = ({bar}) => {
    const busy = bar.tasks > 1 ? bar.busy / (bar.end - bar.start) || 1 : 1;
    const opacity = Math.min(1, Math.max(0.4, Math.ceil(4 * busy) / 4));
    return JSON.stringify({
      class: bar.running ? 'bars running' :
          bar.failed     ? 'bars failed' :
                           'bars',
      color: bar.failed ? 'var(--bad)' : colourOf(bar.stage),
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

function barLegend(bars, run) {
  const stages = [...new Set(bars.map(bar => bar.stage))].sort(d3.ascending);
  const entry = (colour, text) => el('span', {}, swatch(colour), shortened(text, 40));
  return [
    stages.length <= 12 ? stages.map(id => entry(colourOf(id), stageName(id, run))) :
                          el('span', {}, 'Colours tell stages apart.'),
    bars.some(bar => bar.failed) && entry('var(--bad)', 'Failed or lost'),
    bars.some(bar => bar.running) && el('span', {}, 'Dashed: not finished'),
  ];
}

/** `update(run, job)` shows that job's time, or without one the whole run. */
function timeline() {
  const [marks, axis, brushing] = ['marks', 'axis', 'brush'].map(name => svg('g', {class: name}));
  const picture = svg('svg', {width: '100%', 'aria-hidden': 'true'}, marks, axis, brushing);
  const legend = el('div', {class: 'legend'});
  const joined = remark();
  const x = d3.scaleLinear().clamp(true);
  let [run, job, zoomed, boxes, current] = [null, null, null, [], -1];

  const look = range => {
    zoomed = range;
    draw();
  };
  const button = (text, from, to) =>
      el('button', {
        onclick: () => look([from, to].map(d3.interpolate(...x.domain()))),
      },
         text);
  const stage =
      el('div', {class: 'chart', tabindex: 0, role: 'group', 'aria-label': 'Tasks over time'},
         picture);
  const controls =
      el('div', {class: 'controls'}, legend, button('Earlier', -0.5, 0.5),
         button('Later', 0.5, 1.5), button('Zoom in', 0.25, 0.75), button('Zoom out', -0.5, 1.5),
         el('button', {onclick: () => look(null)}, 'Fit'));
  const tip = tooltip(stage);
  const brush = d3.brushX().on('end', () => {
    const {selection} = d3.event;
    if (!selection) return;
    d3.select(brushing).call(brush.move, null);
    look(selection.map(x.invert));
  });

  function draw() {
    const width = stage.clientWidth;
    if (!run || width === 0) return;
    const all = [...run.bars, ...runningBars(run)];
    const whole = job ?
        [job.start, job.end ?? run.now] :
        [d3.min(all, bar => bar.start) ?? 0, d3.max(all, bar => bar.end) ?? run.now];
    const [from, until] = zoomed ?? whole;
    const to = Math.max(until, from + 1e-5);
    x.domain([from, to]).range([0, width]);
    const present = run.executors.filter(({start, end}) => start <= to && (end ?? to) >= from);
    const seen = all.filter(bar => bar.end > from && bar.start < to);
    const {bands, bottom} = layOutBands(present, seen);
    boxes = seen.filter(bar => bands.has(bar.executor))
                .map(bar => boxOfBar(bar, bands.get(bar.executor), x));

    picture.setAttribute('height', bottom + 22);
    fill(
        marks, svg('g', {}, [...bands.values()].map(band => drawBand(band, x, run))),
        drawBars(boxes));
    const count = Math.max(2, width / 130);
    const ticks = x.ticks(count).filter(tick => x(tick) > 16 && x(tick) < width - 16);
    d3.select(axis)
        .attr('transform', `translate(0,${bottom})`)
        .call(d3.axisBottom(x)
                  .tickValues(ticks)
                  .tickFormat(tick => `${x.tickFormat(count)(tick)} s`)
                  .tickSizeOuter(0));
    if (brush.extent()()[1].join() !== [width, bottom].join()) {
      d3.select(brushing).call(brush.extent([[0, 0], [width, bottom]]));
    }
    fill(legend, barLegend(seen, run));
    joined.update(joinedRemark(seen, run));
  }

  function point(index) {
    const box = boxes[current = index];
    if (!box) return tip.hide();
    tip.show(box.left + box.width / 2, box.top + box.height, describeBar(box.bar, run));
  }

  stage.onpointermove = event => {
    const corner = picture.getBoundingClientRect();
    const [across, down] = [event.clientX - corner.left, event.clientY - corner.top];
    point(boxes.findLastIndex(
        ({left, top, width, height}) => across >= left - 1 && across <= left + width + 1 &&
            down >= top && down <= top + height));
  };
  stage.onpointerleave = stage.onblur = () => point(-1);
  stepByKeys(stage, () => [current, boxes.length], point);
  brush.extent([[0, 0], [0, 0]]);
  onResize(stage, draw);

  return {
    node: el('div', {class: 'timeline'}, stage, controls, joined.node),
    update(latestRun, latestJob) {
      if (latestJob?.id !== job?.id) zoomed = null;
      [run, job] = [latestRun, latestJob];
      draw();
    },
  };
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

defineRunView('timeline', 'Timeline', root => {
  const choice = picker('Job', 'timeline');
  const tasks = timeline();
  root.append(
      choice.node,
      card(
          'Task timeline',
          'Each bar is a task, and each row a core. A gap is an idle core, and a long bar ' +
              'at the end of a stage holds up all the rest. Drag to zoom.',
          tasks.node));
  return (run, id) => {
    const job = run.job.get(id);
    choice.update([['', 'All'], ...jobChoices(run)], job?.id ?? '');
    tasks.update(run, job);
  };
});
