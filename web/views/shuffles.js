// What stages move, and how evenly. `peaks` and `sums` are [seconds, bytes read, bytes written].

/** The largest task over the mean one, or NaN. */
function skewOf(stage, field) {
  const mean = stage.sums[field] / stage.tasks.succeeded;
  return d3.max(stage.peaks, peak => peak[field]) / mean;
}

function skewCell(stage, field) {
  const skew = skewOf(stage, field);
  if (!Number.isFinite(skew)) return '–';
  return skew >= 2 ? badge(`${skew.toFixed(1)}×`, 'warn') : `${skew.toFixed(1)}×`;
}

function partitionSeries(stage, field, name) {
  const points = stage.peaks.map((peak, index) => [index * stage.width, peak[field]]);
  const mean = stage.sums[field] / stage.tasks.succeeded;
  return [
    {name, points},
    {name: 'Mean', dashed: true, colour: 'var(--muted)', points: points.map(([at]) => [at, mean])},
  ];
}

defineRunView('shuffles', 'Shuffles', root => {
  let run, chosen;
  const choice = picker('Stage', 'shuffles');
  const bytes = chart({kind: 'bars', x: 'Partition', format: formatBytes});
  const seconds = chart({kind: 'bars', x: 'Partition', format: formatSeconds});
  const grouped = remark();
  const charts = abreast(
      card(
          'Bytes by partition',
          'All the values of a key go to one partition, so a common key makes a tall bar.',
          bytes.node, grouped.node),
      card(
          'Time by partition', 'A stage waits for its slowest task, however many cores there are.',
          seconds.node));
  const list = table(
      [
        {
          title: 'Stage',
          cell: stage => link(
              `shuffles/${stage.id}`, el('span', {class: 'message'}, `${stage.id}: ${stage.name}`))
        },
        {title: 'Job', wide: true, cell: stage => jobLink(stage.job, run)},
        {title: 'Read', numeric: true, cell: stage => bytesOrNothing(stage.tasks.read)},
        {
          title: 'Written',
          numeric: true,
          wide: true,
          cell: stage => bytesOrNothing(stage.tasks.written)
        },
        {title: 'Skew of bytes read', numeric: true, cell: stage => skewCell(stage, 1)},
        {title: 'Skew of time', numeric: true, wide: true, cell: stage => skewCell(stage, 0)},
      ],
      {
        key: stage => stage.id,
        chosen: stage => stage === chosen,
        most: 30,
        empty: 'Nothing has been shuffled.'
      });
  const dropped = remark();
  root.append(
      choice.node, charts,
      card(
          'Stages that shuffle',
          'One stage writes a shuffle and the next reads it. Skew is the largest task over ' +
              'the mean one: 1× is even.',
          list.node, dropped.node));

  return (latest, id) => {
    run = latest;
    const stages = run.stages.filter(({tasks}) => tasks.read + tasks.written > 0).reverse();
    const largest = stage => d3.max(stage.peaks, peak => peak[1]) ?? 0;
    chosen = run.stage.get(id) ?? stages[d3.scan(stages, (a, b) => largest(b) - largest(a))];
    const offered = chosen && !stages.includes(chosen) ? [chosen, ...stages] : stages;
    choice.update(offered.map(stage => [stage.id, `${stage.id}: ${stage.name}`]), chosen?.id);
    list.update(stages);
    dropped.update(droppedRemark(run, 'stages'));
    charts.hidden = !chosen;
    if (!chosen) return;
    const reads = chosen.tasks.read > 0;
    bytes.update(
        partitionSeries(chosen, reads ? 1 : 2, reads ? 'Shuffle read' : 'Shuffle written'));
    seconds.update(partitionSeries(chosen, 0, 'Time'));
    grouped.update(
        chosen.width > 1 && `Each bar is the largest of ${formatCount(chosen.width)} partitions.`);
  };
});
