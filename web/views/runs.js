// The list of history. A run's own page is this one with `run=ID` added to the query.

function addressOfRun(id) {
  const query = new URLSearchParams(location.search);
  if (id === undefined) {
    query.delete('run');
  } else {
    query.set('run', id);
  }
  return `?${query}`;
}

function createRunList(root) {
  const name = ({id, totals, problem}) =>
      [problem ? el('span', {class: 'message'}, id) :
                 el('a', {href: addressOfRun(id), class: 'message'}, totals.name || id),
       problem || totals.error ? el('div', {}, message(problem || totals.error)) : null,
  ];
  const runs = table(
      [
        {title: 'Application', cell: name},
        {
          title: 'State',
          cell: ({totals, problem}) => stateBadge(problem ? 'unreadable' : totals.state)
        },
        {title: 'Began', cell: ({totals}) => formatDate(totals.time)},
        {
          title: 'Took',
          numeric: true,
          cell: ({totals, problem}) => problem ? '–' : formatSeconds(totals.seconds)
        },
        {title: 'Log', wide: true, cell: ({id}) => el('code', {class: 'message'}, id)},
      ],
      {
        key: ({id}) => id,
        empty: 'There is no event log here yet. Set hibana.events.dir to have runs write one.'
      });
  root.append(
      card('Runs', 'Each is shown from its event log, as it was shown while it ran.', runs.node));
  return list => runs.update(list.runs);
}
