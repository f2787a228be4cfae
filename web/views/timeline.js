// Tasks over time, with zooming.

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
    const stages = [...new Set(seen.map(bar => bar.stage))].sort(d3.ascending);
    boxes = joinSlivers(seen, 3 * (to - from) / width)
                .filter(bar => bands.has(bar.executor))
                .map(bar => boxOfBar(bar, bands.get(bar.executor), x));

    picture.setAttribute('height', bottom + 22);
    fill(
        marks, svg('g', {}, [...bands.values()].map(band => drawBand(band, x, run))),
        drawBars(boxes, stages.length <= mostColouredStages));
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
    fill(legend, barLegend(seen, stages, run));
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
