// The first tab of `--report`: the command, its parts, its result and its time.

defineSection('failures', (root, {count, worst}, title) => {
  const fullest = ([, share]) => share > 1 ? badge(formatShare(share), 'bad') : formatShare(share);
  const rows = table([
    {title: 'Failure', cell: ([name]) => name},
    {title: 'Fullest link', cell: fullest, numeric: true},
    {title: 'Volume with no route', cell: ([, , volume]) => formatNumber(volume), numeric: true},
  ]);
  const caption = `Of ${countOf(count, 'failure')}, those that strand most come first, and then ` +
      'those that fill a link most.';
  if (count > 0) root.append(card(title, caption, rows.update(worst).node));
});

function resultCard({columns, rows, count}) {
  const cells =
      columns.map(({name, numeric}, at) => ({title: name, numeric, cell: row => message(row[at])}));
  const caption = count > rows.length ?
      `The first ${rows.length} of ${formatCount(count)} rows; ${
          formatCount(count - rows.length)} more are only in the command’s output.` :
      `${countOf(count, 'row')}.`;
  const made = card('Result', caption, table(cells, {empty: '', most: 12}).update(rows).node);
  made.classList.add('result');
  return made;
}

function timeCard(timings) {
  const total = d3.sum(Object.values(timings));
  const row = ([phase, seconds]) =>
      barRow(capitalised(phase), seconds / total, 'var(--c0)', formatSeconds(seconds));
  return card(
      'Time', `${formatSeconds(total)} in all, without starting executors or making this page.`,
      el('div', {class: 'bar-rows timings'}, Object.entries(timings).map(row)));
}

function noticeCard(notices, count) {
  const more = count > notices.length && `The first ${notices.length} of ${formatCount(count)}.`;
  return card(
      'Notices', notices.length > 0 ? more : 'There were none.',
      el('ul', {class: 'notices'}, notices.map(text => el('li', {}, text))));
}

defineSection('report', (root, report) => {
  const {command, failedCheck, parts, result, timings, notices, noticeCount} = report;
  root.append(el('code', {class: 'command'}, command));
  if (failedCheck) {
    root.append(
        el('div', {class: 'alert failed', role: 'alert'}, `The check failed: ${failedCheck}`));
  }
  for (const {view, title, data} of parts) sectionViews.get(view)(root, data, title, result);
  if (result) root.append(resultCard(result));
  root.append(abreast(timeCard(timings), noticeCard(notices, noticeCount)));
});
