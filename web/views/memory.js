// A sample of memory is [seconds, counted, resident, spilled].

function peakOf(executor, field) {
  return d3.max(executor.memory, sample => sample[field]);
}

function memorySeries(executors, field) {
  return executors.filter(({memory}) => memory.length > 0)
      .map(({id, memory}) => ({
             name: `Executor ${id}`,
             colour: colourOf(id),
             points: memory.map(sample => [sample[0], sample[field]]),
           }));
}

function executorState({end, planned}, run) {
  if (end !== null) return planned ? badge('Let go') : badge('Lost', 'bad');
  return run.isLive ? badge('Alive', 'live') : badge('Ended');
}

defineRunView('memory', 'Memory', root => {
  let run;
  const overTime = () => chart({x: 'Seconds into the run', format: formatBytes});
  const [counted, resident, spilled] = [overTime(), overTime(), overTime()];
  const spills = card(
      'Spilled to disk',
      'What does not fit the budget is written to disk, and read back when it is needed.',
      spilled.node);
  const charts = abreast(
      card(
          'Counted against the budget',
          'Cached datasets, shuffle output, sorting and grouping, and the state of loops.',
          counted.node),
      card(
          'Whole process', 'All that the executor holds, with the program itself.', resident.node));
  const peak = executor => peakOf(executor, 1);
  const executors = table(
      [
        {title: 'Executor', cell: ({id}) => el('span', {class: 'meter'}, swatch(colourOf(id)), id)},
        {title: 'State', cell: executor => executorState(executor, run)},
        {title: 'Host', wide: true, cell: ({host}) => host},
        {title: 'Cores', numeric: true, wide: true, cell: ({cores}) => cores},
        {
          title: 'Tasks',
          numeric: true,
          wide: true,
          cell: ({tasks}) => [formatCount(tasks.succeeded), failedTasks(tasks)]
        },
        {
          title: 'Most used',
          cell: executor => meter(peak(executor) / executor.budget, formatBytes(peak(executor)))
        },
        {title: 'Budget', numeric: true, wide: true, cell: ({budget}) => bytesOrNothing(budget)},
        {title: 'Spilled', numeric: true, cell: executor => bytesOrNothing(peakOf(executor, 3))},
      ],
      {key: ({id}) => id, most: 20});
  const cached = table(
      [
        {title: 'Dataset', cell: ({id, name}) => message(`${id}: ${name}`)},
        {
          title: 'Partitions stored',
          cell: ({stored, partitions}) => meter(
              stored / partitions,
              `${formatCount(Math.min(stored, partitions))} of ${formatCount(partitions)}`)
        },
        {title: 'Reused by', numeric: true, cell: ({reuses}) => countOf(reuses, 'stage')},
        {
          title: 'Recomputed',
          numeric: true,
          wide: true,
          cell: ({recomputed}) => recomputed > 0 ? countOf(recomputed, 'partition') : '–'
        },
      ],
      {key: ({id}) => id, most: 20, empty: 'No stage has met a cached dataset.'});
  const [droppedExecutors, droppedDatasets] = [remark(), remark()];
  root.append(
      card(
          'Executors', 'Each executor keeps its data within a budget.', executors.node,
          droppedExecutors.node),
      charts, spills,
      card(
          'Cached datasets',
          'The first stage that needs a cached dataset stores it. Later ones read it, and ' +
              'skip all that it was made from.',
          cached.node, droppedDatasets.node));

  return latest => {
    run = latest;
    executors.update(run.executors);
    cached.update(run.datasets.filter(dataset => dataset.cached).reverse());
    droppedExecutors.update(droppedRemark(run, 'executors'));
    droppedDatasets.update(droppedRemark(run, 'datasets'));
    const used = memorySeries(run.executors, 1);
    charts.hidden = used.length === 0;
    spills.hidden = run.totals.spilled === 0;
    const budget = d3.max(run.executors, executor => executor.budget);
    const times = d3.extent(used.flatMap(({points}) => points.map(([at]) => at)));
    const isNear = d3.max(run.executors, peak) > budget / 4;  // or it would flatten the lines
    const limit = {
      name: 'Budget',
      dashed: true,
      colour: 'var(--muted)',
      points: times.map(at => [at, budget])
    };
    counted.update(isNear ? [...used, limit] : used);
    resident.update(memorySeries(run.executors, 2));
    spilled.update(memorySeries(run.executors, 3));
  };
});
