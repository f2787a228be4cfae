/** The tasks of a stage tend to fail alike, so they share a row. */
function groupFailures(failures) {
  const groups =
      Map.groupBy(failures, ({kind, stage, id}) => kind === 'task' ? `stage ${stage}` : id);
  return [...groups.values()].map(
      group => ({...group[0], count: group.length, text: group.map(({text}) => text).join('\n')}));
}

function describeFailure({kind, number, stage, executor, count}, run) {
  if (kind === 'executor') return `Executor ${number} was lost`;
  if (kind === 'job') return [jobLink(number, run), ' failed'];
  if (count > 1) return `${countOf(count, 'task')} of stage ${stage}`;
  return `A task of stage ${stage}, on executor ${executor}`;
}

function recomputedPartitions({recomputedPartitions: named, recomputed}) {
  return named.toSorted(d3.ascending).join(', ') +
      (recomputed > named.length && named.length === 32 ? ', …' : '');
}

defineRunView('failures', 'Failures', root => {
  let run;
  const totals = tiles();
  const moment = {title: 'At', numeric: true, cell: ({seconds}) => formatMoment(seconds)};
  const text = title => ({title, cell: incident => message(incident.text)});
  const options = empty => ({key: ({id}) => id, most: 30, empty});
  const failures = table(
      [moment, {title: 'What', cell: failure => describeFailure(failure, run)}, text('Why')],
      options('Nothing has failed.'));
  const kinds = {shuffle: 'Shuffle output', loop: 'A loop’s result'};
  const recomputed = table(
      [
        {title: 'Dataset', cell: ({id, name}) => message(name ? `${id}: ${name}` : `${id}`)},
        {title: 'Kind', wide: true, cell: ({kind}) => kinds[kind] ?? 'Cache'},
        {
          title: 'Computed again',
          numeric: true,
          cell: dataset => countOf(dataset.recomputed, 'partition')
        },
        {title: 'Which', cell: recomputedPartitions},
      ],
      options('Nothing had to be computed again.'));
  const notices = table([moment, text('Notice')], options('There are none.'));
  const [droppedFailures, droppedNotices] = [remark(), remark()];
  root.append(
      totals.node,
      card(
          'Failures',
          'A failed task is tried again. A job fails only if one of its tasks keeps failing.',
          failures.node, droppedFailures.node),
      card(
          'Recomputed',
          'A lost executor takes its partitions with it. The lineage says how to make just ' +
              'those again.',
          recomputed.node),
      card(
          'Notices', 'What is worth knowing, and is no error.', notices.node, droppedNotices.node));

  return latest => {
    run = latest;
    const tile = (label, count, tone) =>
        ({label, value: formatCount(count), tone: count > 0 ? tone : ''});
    const {lostExecutors, failedJobs, tasks} = run.totals;
    totals.update([
      tile('Executors lost', lostExecutors, 'bad'),
      tile('Tasks failed or called off', tasks.failed, 'bad'),
      tile('Jobs failed', failedJobs, 'bad'),
      tile('Partitions recomputed', tasks.recomputed, 'warn'),
    ]);
    failures.update(groupFailures(run.failures));
    recomputed.update(run.datasets.filter(dataset => dataset.recomputed > 0));
    notices.update(run.notices);
    droppedFailures.update(droppedRemark(run, 'failures'));
    droppedNotices.update(droppedRemark(run, 'notices'));
  };
});
