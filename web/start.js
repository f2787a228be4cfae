// Shows the content that the page was made with, or else follows the server that gave it.

const runTabs = [
  'jobs', 'lineage', 'timeline', 'shuffles', 'memory', 'loops', 'failures', 'settings'
].map(id => runViews.get(id));

function showContent(page, {title, subtitle, bare, sections, run}) {
  const ids = new Set(run ? runViews.keys() : []);
  const tabs = sections.map(({view, title, data}, index) => {
    const id = ids.has(view) ? `${view}-${index}` : view;
    ids.add(id);
    return {id, title, create: root => void sectionViews.get(view)(root, data)};
  });
  document.body.classList.toggle('bare', bare);
  page.head({title, subtitle});
  page.show(run ? [...tabs, ...runTabs] : tabs, run && indexRun({...run, now: run.totals.seconds}));
}

function showRun(page, run, isGone) {
  const {name, version, state, error, time} = run.totals;
  const inHistory = new URLSearchParams(location.search).has('run');
  const facts = [
    time > 0 && `Began ${formatDate(time)}`, formatSeconds(run.now), version && `Hibana ${version}`
  ];
  page.head({
    title: name || 'Hibana',
    state: stateBadge(isGone ? inHistory ? 'server gone' : 'driver gone' : state),
    subtitle: [
      inHistory && [el('a', {href: addressOfRun()}, 'All runs'), ' · '],
      facts.filter(Boolean).join(' · '),
    ],
  });
  page.alert(
      isGone ? 'There is no answer any more, so this is the last that was seen. A driver takes ' +
              'its page with it when it ends.' :
          state === 'crashed' ?
               'The event log stops short: the driver was killed or it crashed. This is the run ' +
              'as far as it got.' :
               error && message(error));
  page.show(runTabs, {...run, isLive: state === 'running' && !isGone});
}

/** Gives the server's answer, or {refusal}, or nothing if it cannot be reached. */
async function ask(revision) {
  const query = new URLSearchParams(location.search);
  query.set('revision', revision);
  try {
    const answer = await fetch(`data.json?${query}`, {cache: 'no-store'});
    return answer.ok ? await answer.json() : {refusal: await answer.text()};
  } catch {
    return undefined;
  }
}

async function follow(page) {
  page.head({title: 'Hibana', subtitle: 'Loading…'});
  let run;
  while (!run || run.totals.state === 'running') {
    const answer = await ask(run?.revision ?? '');
    if (answer?.runs) {
      page.head({title: 'History', subtitle: answer.place});
      page.alert();
      page.show([{id: 'runs', create: createRunList}], answer);
    } else if (answer && !('refusal' in answer)) {
      run = answer.unchanged ? {...run, now: answer.now} : indexRun(answer);
      showRun(page, run, false);
    } else {
      if (run) showRun(page, run, true);
      if (answer || !run) page.alert(answer?.refusal || 'The server does not answer.');
    }
    await new Promise(resume => setTimeout(resume, answer?.now === undefined ? 3000 : 1000));
    await new Promise(requestAnimationFrame);  // A hidden page asks for nothing.
  }
}

const pageContent = JSON.parse(document.getElementById('content').textContent);
if (pageContent) {
  showContent(frame(), pageContent);
} else {
  follow(frame());
}
