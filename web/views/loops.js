// One loop: a chart of each value that it tells of, and where its time went.

const knownValues = new Map([
  [
    'active', {
      title: 'Active vertices',
      caption: 'Those that run in a superstep. A search starts with one, spreads, and dies out.',
      count: true
    }
  ],
  [
    'messages', {
      title: 'Messages',
      caption: 'What a vertex sends wakes its neighbours. The loop ends when all is quiet.',
      count: true
    }
  ],
  ['changed', {title: 'Changed', caption: 'The vertices that took another label.', count: true}],
  [
    'loss', {
      title: 'Loss',
      caption: 'What training makes smaller. When it levels off, more iterations gain little.'
    }
  ],
  ['rmse', {title: 'Held-out RMSE', caption: 'The error on ratings that training has not seen.'}],
  [
    'ndcg@10', {
      title: 'Held-out NDCG@10',
      caption: 'How high the items that training has not seen are ranked.'
    }
  ],
]);

function stepNoun(loop) {
  return loop.values.some(({name}) => name === 'active') ? 'Superstep' : 'Iteration';
}

/** A loop that the driver runs has no stage of its own. */
function loopName({name, stage}) {
  return `${name} (${stage === 0 ? 'a job for each step' : `stage ${stage}`})`;
}

function loopCharts(loop, curves) {
  const x = stepNoun(loop);
  const values = curves.map(({name}) => {
    const {title = name, caption, count = false} = knownValues.get(name) ?? {};
    const made = chart({
      x,
      kind: count ? 'area' : 'line',
      zero: count,
      format: count ? formatCount : formatNumber
    });
    return {made, title, node: card(title, caption, made.node)};
  });
  const time = chart({x, kind: 'bars', format: formatSeconds});
  const timeCard = card(
      'Computing and waiting',
      'A step ends only when all partitions have heard from each other. These are one ' +
          'thread’s times.',
      time.node);
  const work = chart({x: 'Partition', kind: 'bars', format: formatCount});
  const workCard = card(
      'Work by partition',
      'Active vertices, over all supersteps. The busiest partition sets the pace.', work.node);
  return {
    nodes: [
      ...values.map(value => value.node),
      timeCard,
      workCard,
    ],
    update(loop, curves) {
      values.forEach(
          ({made, title}, index) => made.update([{name: title, points: curves[index].points}]));
      time.update([
        {name: 'Computing', points: loop.computing.points},
        {name: 'Waiting', points: loop.waiting.points},
      ]);
      timeCard.hidden = loop.computing.total + loop.waiting.total === 0;
      workCard.hidden = loop.work.length === 0;
      work.update([
        {name: 'Active vertices', points: loop.work.map((sum, index) => [index * loop.width, sum])}
      ]);
    },
  };
}

function loopTiles(loop, curves, stage, run) {
  const {computing, waiting} = loop;
  const value = ({name, total, latest}) => {
    const {title = name, count} = knownValues.get(name) ?? {};
    return {
      label: title,
      value: formatNumber(count ? total : latest),
      note: count ? 'in all' : 'latest'
    };
  };
  return [
    {
      label: stepNoun(loop),
      value: formatCount(loop.step),
      note: loop.lastStep > 0 && `of at most ${formatCount(loop.lastStep)}`
    },
    stage &&
        {label: 'Took', value: formatSeconds(lengthOf(stage, run)), note: stageState(stage, run)},
    ...curves.slice(0, 2).map(value),
    computing.total > 0 && {
      label: 'Waiting',
      value: formatShare(waiting.total / (waiting.total + computing.total)),
      note: 'of the time'
    },
    stage?.tasks.sent > 0 &&
        {label: 'Sent', value: formatBytes(stage.tasks.sent), note: 'between executors'},
    stage?.checkpoints > 0 && {label: 'Checkpoints', value: formatCount(stage.checkpoints)},
  ];
}

/** The one that is running, or else the one that took longest. */
function mainLoop({loops, stage}) {
  const isPreparation = ({name, step, firstStep}) => step === firstStep || name === 'partitioning';
  const seconds = loop => isPreparation(loop) ? -1 : loop.computing.total + loop.waiting.total;
  return loops.findLast(loop => stage.get(loop.stage)?.end === null) ??
      loops.toSorted((a, b) => seconds(a) - seconds(b)).at(-1);
}

defineRunView('loops', 'Loops', root => {
  const choice = picker('Loop', 'loops');
  const none = card(
      'Loops',
      'A loop, such as Pregel or ALS, stays on the executors from its first step to its last.',
      el('p', {class: 'empty'}, 'No loop has told of a step.'));
  const totals = tiles();
  const cards = abreast();
  const thinned = remark();
  let charts = {};
  root.append(choice.node, none, totals.node, cards, thinned.node);

  return (run, id) => {
    const loop = run.loops.find(loop => loop.id === id) ?? mainLoop(run);
    choice.update(run.loops.toReversed().map(loop => [loop.id, loopName(loop)]), loop?.id);
    none.hidden = loop !== undefined;
    cards.hidden = !none.hidden;
    if (!loop) return;
    const curves = loop.values.filter(({name}) => name !== 'seconds');  // That has its own chart.
    const shape = JSON.stringify([loop.name, curves.map(({name}) => name)]);
    if (shape !== charts.shape) {
      charts = {shape, ...loopCharts(loop, curves)};
      cards.replaceChildren(...charts.nodes);
    }
    totals.update(loopTiles(loop, curves, run.stage.get(loop.stage), run));
    charts.update(loop, curves);
    const isThinned = loop.step - loop.firstStep >= loop.computing.points.length;
    thinned.update([
      loop.firstStep > 1 && `It begins at step ${formatCount(loop.firstStep)}.`,
      isThinned && 'There are more steps than points, so a point is the mean of several.',
      droppedRemark(run, 'loops'),
    ].filter(Boolean).join(' '));
  };
});
