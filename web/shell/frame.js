// The page's frame: a heading, and tabs that each have an address, `#view` or `#view/argument`.

const sectionViews = new Map();
const runViews = new Map();

/** `draw(root, data)` is called once, when a section with this view is first shown. */
function defineSection(name, draw) {
  sectionViews.set(name, draw);
}

/** `create(root)` gives `update(run, argument)`, which is called while the tab is shown. */
function defineRunView(id, title, create) {
  runViews.set(id, {id, title, create});
}

// A frame that is given as text has no address of its own.
const hasAddress = location.protocol !== 'about:';
let placeInFrame = '';

function go(place) {
  if (hasAddress) return void (location.hash = place);
  placeInFrame = place;
  dispatchEvent(new Event('hashchange'));
}

function link(place, ...children) {
  const onclick = event => {
    if (hasAddress) return;
    event.preventDefault();
    go(place);
  };
  return el('a', {href: `#${place}`, onclick}, children);
}

function frame() {
  const spark = 'M12 1l2.2 7.2L21 5l-4.5 6.2L23 14l-7.5.8L16 23l-4.3-6L6 22l2-7.5L1 12l7.3-1.8L6 ' +
      '3.5l4.5 4.3z';
  const logo =
      svg('svg', {viewBox: '0 0 24 24', class: 'logo', role: 'img', 'aria-label': 'Hibana'},
          svg('path', {d: spark}));
  const heading = piece(
      el('div', {class: 'heading'}),
      ({title, state, subtitle}) => [el('h1', {}, title), state, el('p', {}, subtitle)]);
  const alert = piece(el('div', {class: 'alert', role: 'alert'}), content => content || null);
  const bar = el('nav', {'aria-label': 'Views', hidden: true});
  const main = el('main', {}, alert.node);
  document.body.append(el('header', {}, el('div', {class: 'top'}, logo, heading.node), bar), main);

  let tabs = [];
  let run;
  function show() {
    const [id, argument] = (hasAddress ? location.hash.slice(1) : placeInFrame).split('/');
    const shown = tabs.find(tab => tab.id === id) ?? tabs[0];
    fill(bar, tabs.map(tab => {
      const node = link(tab.id, tab.title);
      if (tab === shown) node.setAttribute('aria-current', 'page');
      return node;
    }));
    if (shown === undefined) return;
    const isNew = shown.root === undefined;
    shown.root ??= main.appendChild(el('div', {class: 'view', 'data-view': shown.id}));
    for (const tab of tabs) tab.root?.toggleAttribute('hidden', tab !== shown);
    if (isNew) shown.update = shown.create(shown.root);
    shown.update?.(run, argument ? Number(argument) : undefined);
  }
  addEventListener('hashchange', show);

  return {
    alert: content => alert.update(content),
    head(about) {
      heading.update(about);
      document.title = `${about.title} · Hibana`;
    },
    /** A tab is {id, title, create}. The tabs are those of the first call. */
    show(given, latestRun) {
      if (tabs.length === 0) tabs = given;
      run = latestRun;
      bar.hidden = tabs.length < 2;
      show();
    },
  };
}
