// One job: its lineage, its tasks and its stages. Without an argument, it follows the latest.

const mostDrawnSteps = 300;

function stageNote(stage, run) {
  const state = stageState(stage, run);
  return [
    stage.loop ? 'loop' : countOf(stage.partitions, 'task'),
    state === 'finished' ? formatSeconds(lengthOf(stage, run)) : state,
    stage.tasks.recomputed > 0 && 'recomputes',
  ].filter(Boolean)
      .join(' · ');
}

/** The last stages, as many as can be laid out quickly. */
function drawnStages(stages, run) {
  let steps = 0;
  const fits = stage => (steps += stage.steps.length + 4) <= mostDrawnSteps;
  const tone = stage => ({'running': 'live', 'cut short': 'bad'})[stageState(stage, run)] ??
      (stage.tasks.recomputed > 0 ? 'warn' : undefined);
  return stages.toReversed().filter(fits).reverse().map(
      stage => ({...stage, note: stageNote(stage, run), tone: tone(stage)}));
}

defineRunView('lineage', 'Lineage', root => {
  let run;
  const choice = picker('Job', 'lineage');
  const picture = lineage();
  const missing = remark();
  const tasks = timeline();
  const done = ({loop, tasks: {succeeded}, partitions}) =>
      loop ? formatCount(succeeded) : `${formatCount(succeeded)} of ${formatCount(partitions)}`;
  const list = table(
      [
        {
          title: 'Stage',
          cell: stage => el('span', {class: 'meter'}, swatch(colourOf(stage.id)), stage.id)
        },
        {
          title: 'Ends in',
          cell: stage => link(`shuffles/${stage.id}`, el('span', {class: 'message'}, stage.name))
        },
        {title: 'State', cell: stage => stateBadge(stageState(stage, run))},
        {title: 'Took', numeric: true, cell: stage => formatSeconds(lengthOf(stage, run))},
        {
          title: 'Tasks',
          numeric: true,
          wide: true,
          cell: stage => [done(stage), failedTasks(stage.tasks)]
        },
        ...byteColumns(),
      ],
      {key: stage => stage.id});
  const details = [
    card('Tasks', 'A task computes one partition of a stage, on one core.', tasks.node),
    card('Stages', 'A stage that has to run again after a failure gets a new number.', list.node),
  ];
  root.append(
      choice.node,
      card(
          'Lineage',
          'How each dataset is made from others. The steps of a stage run together, with ' +
              'nothing stored between them. A shuffle ends a stage, since the next needs data ' +
              'from every partition.',
          missing.node, picture.node),
      ...details);

  return (latest, id) => {
    run = latest;
    const job = id === undefined ? run.jobs.at(-1) : run.job.get(id);
    const stages = run.stages.filter(stage => stage.job === job?.id);
    const drawn = drawnStages(stages, run);
    choice.update(jobChoices(run), job?.id);
    missing.update(
        job ? lineageGaps(job, drawn) :
            run.jobs.length > 0 ? `Job ${id} is not among those kept.` :
                                  'No action has been called yet.');
    for (const node of [picture.node, ...details]) node.hidden = stages.length === 0;
    picture.update({stages: drawn});
    list.update(stages);
    if (job) tasks.update(run, job);
  };
});

function lineageGaps(job, drawn) {
  const steps = d3.sum(drawn, stage => stage.omittedSteps);
  return [
    job.stages === 0 && 'This job has started no stage of its own.',
    job.stages > drawn.length &&
        `Of its ${countOf(job.stages, 'stage')}, ${drawn.length} are drawn.`,
    steps > 0 && `${countOf(steps, 'early step')} of long chains are left out.`,
  ].filter(Boolean)
      .join(' ');
}
