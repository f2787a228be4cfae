// A recommender's curves, its metrics beside their baselines, and its lists.

function fitSettings({rank, lambda, alpha}) {
  return [
    `rank ${rank}`, `λ ${lambda === null ? 'learnt' : formatNumber(lambda)}`,
    alpha !== null && `α ${formatNumber(alpha)}`
  ].filter(Boolean)
      .join(', ');
}

function byIteration(values) {
  return values.map((value, index) => [index + 1, value]);
}

function curveCards({implicit, settings, iterations, losses, metric, trials}) {
  const name = implicit ? 'Implicit ALS' : 'Explicit ALS';
  const best = ({scores}) => implicit ? d3.max(scores) : -d3.min(scores);
  const shown = trials.toSorted((a, b) => b.chosen - a.chosen || best(b) - best(a)).slice(0, 6);
  const series = shown.map(trial => ({
                             name: fitSettings(trial.settings) + (trial.chosen ? ' (chosen)' : ''),
                             points: byIteration(trial.scores),
                             dashed: !trial.chosen,
                           }));
  const which = trials.length > shown.length ?
      `The best ${shown.length} of ${trials.length} trials` :
      `${trials.length > 1 ? 'Each trial' : 'A trial'}`;
  const curves = (y, all) => chart({x: 'Iteration', y, zero: false}).update(all).node;
  return [
    losses.length > 0 &&
        card(
            `${name}: loss`,
            `The stored fit, which ${implicit ? 'ranks' : 'predicts ratings'}: ${
                fitSettings(settings)}, ${countOf(iterations, 'iteration')}.`,
            curves('Loss on the training ratings', [{points: byIteration(losses)}])),
    trials.length > 0 &&
        card(
            `${name}: ${metric}`,
            `${which}, scored on the ratings that it held out. ${
                implicit ? 'Higher' : 'Lower'} is better.`,
            curves(`Held-out ${metric}`, series)),
  ];
}

defineSection('curves', (root, {users, items, ratings, fits}) => {
  const counts = Object.entries({Users: users, Items: items, Ratings: ratings})
                     .map(([label, count]) => ({label, value: formatCount(count)}));
  const rows = fits.some(fit => fit.trials.length > 0) ? fits.map(fit => [fit]) : [fits];
  root.append(tiles().update(counts).node, ...rows.map(row => abreast(row.map(curveCards))));
});

function metricBars(metrics, heading, baseline) {
  const most = d3.max(metrics, ([, ...figures]) => d3.max(figures));
  const pair = ([name, value, base]) => {
    return el(
        'div', {class: 'metric', 'data-name': name},
        barRow(name, value / most, 'var(--c0)', formatNumber(value)),
        barRow('', base / most, 'var(--faint)', formatNumber(base)));
  };
  return metrics.length > 0 &&
      el('div', {}, el('h3', {}, heading),
         el('div', {class: 'legend'}, keyEntry('var(--c0)', 'the model'),
            keyEntry('var(--faint)', `the baseline: ${baseline}`)),
         el('div', {class: 'bar-rows'}, metrics.map(pair)));
}

defineSection('metrics', (root, {caption, rows, coldRows, errors, ranking}, title) => {
  const counts = `Of ${countOf(rows, 'test row')}, ${formatCount(coldRows)} had a user ` +
      'or item that the fit has not seen.';
  root.append(card(
      title, `${caption} ${counts}`,
      abreast(
          metricBars(ranking, 'Lists: higher is better', 'the most popular items'),
          metricBars(errors, 'Predicted ratings: lower is better', 'the mean and biases'))));
});

/** The rows of a table, grouped by its first column. Without one of its own, it is the result. */
defineSection('lists', (root, {table: own, owners = []}, title, result) => {
  const {columns, rows, count} = own ?? result;
  const names = columns.map(column => column.name);
  const [ownerName, entryName] = names.filter(name => name !== 'rank');
  const entries = rows.map(row => Object.fromEntries(d3.zip(names, row)));
  const lists = [...Map.groupBy(entries, entry => entry[ownerName])];
  const isCut = count > rows.length;
  const shown = lists.slice(0, Math.max(1, Math.min(6, lists.length - isCut)));
  const titles = new Map(owners);
  const item = entry =>
      el('li', {}, el('span', {class: 'entry'}, entry.title || entry[entryName]),
         el('span', {class: 'score'}, formatNumber(Number(entry.score))),
         entry.because && el('small', {}, `because of ${entry.because}`));
  const list = ([owner, all]) =>
      el('div', {class: 'list'},
         el('h3', {}, titles.get(owner) || `${capitalised(ownerName)} ${owner}`),
         all[0].basis === 'fallback' && badge('the most popular items', 'warn'),
         el('ol', {}, all.map(item)));
  const caption = own ? 'The stored model’s best unseen items for a few users, with their scores.' :
      isCut || shown.length < lists.length ? 'The start of the result, with the scores.' :
                                             'The result, with the scores.';
  if (rows.length > 0)
    root.append(card(title, caption, el('div', {class: 'lists'}, shown.map(list))));
});
