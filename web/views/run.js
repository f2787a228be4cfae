// A run as the views see it, and what they all say of its jobs and stages.

/** Adds to the account what the views look up. */
function indexRun(run) {
  const byId = rows => new Map(rows.map(row => [row.id, row]));
  const bar = ([executor, lane, start, end, busy, stage, partition, tasks, failed]) =>
      ({executor, lane, start, end, busy, stage, partition, tasks, failed});
  return {...run, job: byId(run.jobs), stage: byId(run.stages), bars: run.bars.map(bar)};
}

const stateTones = {
  running: 'live',
  finished: 'good',
  failed: 'bad',
  crashed: 'bad'
};

function stateBadge(state) {
  return badge(capitalised(state), stateTones[state] ?? 'warn');
}

function lengthOf(period, run) {
  return (period.end ?? run.now) - period.start;
}

function jobState(job, run) {
  if (job.end === null) return run.isLive ? 'running' : 'unfinished';
  return job.error ? 'failed' : 'finished';
}

/** A stage is cut short when its job fails, or when its input is lost. */
function stageState(stage, run) {
  if (stage.end === null) return run.isLive ? 'running' : 'unfinished';
  const {succeeded, failed} = stage.tasks;
  const complete = stage.loop ? failed === 0 && succeeded > 0 : succeeded >= stage.partitions;
  return complete ? 'finished' : 'cut short';
}

function jobLink(id, run) {
  const job = run.job.get(id);
  return job ? link(`lineage/${id}`, `Job ${id}`) : `Job ${id}`;
}

function jobChoices(run) {
  return run.jobs.toReversed().map(job => [job.id, `${job.id}: ${job.action}`]);
}

function stageName(id, run) {
  const stage = run.stage.get(id);
  return stage ? `Stage ${id}: ${stage.name}` : `Stage ${id}`;
}

function bytesOrNothing(bytes) {
  return bytes > 0 ? formatBytes(bytes) : '–';
}

/** The columns of anything that has `tasks`. */
function byteColumns() {
  const column = (title, field) =>
      ({title, numeric: true, wide: true, cell: row => bytesOrNothing(row.tasks[field])});
  return [
    column('Input', 'input'), column('Shuffle read', 'read'), column('Shuffle written', 'written')
  ];
}

function failedTasks({failed}) {
  return failed > 0 && [' ', badge(`${formatCount(failed)} failed`, 'bad')];
}

function droppedRemark(run, rows) {
  const count = run.dropped[rows];
  return count > 0 &&
      `To keep the driver small, ${formatCount(count)} older ${
             rows} are not listed. The totals count them.`;
}
