defineRunView('jobs', 'Jobs', root => {
  let run;
  const totals = tiles();
  const progress = job => {
    const stages = run.stages.filter(stage => stage.job === job.id && stage.end === null);
    const stage = jobState(job, run) === 'running' && stages.at(-1);
    if (!stage) return null;
    const loop = run.loops.findLast(loop => loop.stage === stage.id);
    if (loop) return meter(loop.step / loop.lastStep, `step ${formatCount(loop.step)}`);
    const done = stage.tasks.succeeded;
    return meter(
        done / stage.partitions, `${formatCount(done)} of ${formatCount(stage.partitions)}`);
  };
  const action = job =>
      [link(`lineage/${job.id}`, el('span', {class: 'message'}, job.action)),
       job.error ? el('div', {}, message(job.error)) : null,
  ];
  const jobs = table(
      [
        {title: 'Job', cell: job => job.id},
        {title: 'Action', cell: action},
        {title: 'State', cell: job => [stateBadge(jobState(job, run)), ' ', progress(job)]},
        {title: 'Began at', numeric: true, wide: true, cell: job => formatMoment(job.start)},
        {title: 'Took', numeric: true, cell: job => formatSeconds(lengthOf(job, run))},
        {title: 'Stages', numeric: true, wide: true, cell: job => formatCount(job.stages)},
        {
          title: 'Tasks',
          numeric: true,
          wide: true,
          cell: job => [formatCount(job.tasks.succeeded), failedTasks(job.tasks)]
        },
        ...byteColumns(),
      ],
      {key: job => job.id, most: 50, empty: 'No action has been called yet.'});
  const dropped = remark();
  root.append(
      totals.node,
      card(
          'Jobs',
          'Transformations only describe a dataset. Each action, such as count or collect, ' +
              'starts a job that computes it.',
          jobs.node, dropped.node));

  return latest => {
    run = latest;
    totals.update(runTiles(run));
    jobs.update(run.jobs.toReversed());
    dropped.update(droppedRemark(run, 'jobs'));
  };
});

function runTiles({totals, isLive}) {
  const {tasks} = totals;
  const notes = (...counts) => counts.filter(([count]) => count > 0)
                                   .map(([count, what]) => `${formatCount(count)} ${what}`)
                                   .join(', ');
  return [
    {label: 'Jobs', value: formatCount(totals.jobs), note: notes([totals.failedJobs, 'failed'])},
    {label: 'Stages', value: formatCount(totals.stages)},
    {
      label: 'Tasks done',
      value: formatCount(tasks.succeeded),
      note: notes([isLive ? tasks.running : 0, 'running'], [tasks.failed, 'failed']),
    },
    {
      label: 'Executors',
      value: formatCount(totals.executors),
      note: notes([totals.lostExecutors, 'lost'], [totals.releasedExecutors, 'let go']),
    },
    {label: 'Read from files', value: formatBytes(tasks.input)},
    {
      label: 'Shuffled',
      value: formatBytes(tasks.written),
      note: tasks.sent > 0 && `${formatBytes(tasks.sent)} sent by loops`,
    },
  ];
}
