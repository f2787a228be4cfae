// A slider over the supersteps of a search, as they were recorded on the executors.

function searchCaption({search, whole}) {
  const {sizes, samePartitions, stride, finished, supersteps, backward} = search;
  const where = samePartitions ?
      `on the command’s own ${countOf(sizes.length, 'partition')}. The command’s search, which ` +
          'takes near vertices first, has no supersteps.' :
      `on ${countOf(sizes.length, 'partition')} made for it. The answer was found in one process.`;
  return [
    `For this page, the search ran again as Bellman-Ford in Pregel’s supersteps, ${where}`,
    backward && 'It follows links backwards.',
    !whole && 'A dot has the colour of the partition with most of its vertices.',
    sizes.length > 8 && 'Colours repeat after eight partitions.',
    stride > 1 && `Each frame joins ${stride} supersteps.`,
    !finished && `It was stopped after ${formatCount(supersteps)}, short of its end.`,
  ].filter(Boolean)
      .join(' ');
}

function frameSentence({stride, supersteps, frames}, index) {
  const [first, last] = [index * stride, Math.min((index + 1) * stride, supersteps) - 1];
  const {work, messages, crossing} = frames[index];
  const which = first === last ? `Superstep ${first}` : `Supersteps ${first} to ${last}`;
  const fell = d3.sum(work);
  const sent = `${countOf(messages, 'message')} sent, and ${formatCount(crossing)} crossed to ` +
      'another partition once combined.';
  return [
    el('strong', {}, which),
    fell === 0 ? ': no cost fell, so every vertex halts.' :
                 `: ${countOf(fell, 'cost')} fell; ${sent}`
  ];
}

/** A bar for each partition's share of the work in a frame. */
function partitionBars({sizes, frames}) {
  const most = d3.max(frames, frame => d3.max(frame.work)) || 1;
  const row = (work, index) => barRow(
      [swatch(colourOf(index)), `Partition ${index}`], work / most, colourOf(index),
      `${formatCount(work)} fell`);
  return piece(
      el('div', {class: 'bar-rows partitions'}),
      work =>
          [work.slice(0, 8).map(row),
           sizes.length > 8 && el('span', {}, `and ${formatCount(sizes.length - 8)} more`),
  ]);
}

function player(count, show) {
  let timer;
  const slider = el('input', {
    type: 'range',
    max: count - 1,
    'aria-label': 'Superstep',
    oninput() {
      stop();
      show(slider.valueAsNumber);
    },
  });
  const button = el('button', {onclick: () => timer ? stop() : play()}, 'Play');
  function stop() {
    timer = void clearTimeout(timer);
    button.textContent = 'Play';
  }
  function advance(index) {
    show(slider.value = index);
    const pause = Math.max(130, Math.min(900, 7000 / count));
    index + 1 < count ? timer = setTimeout(advance, pause, index + 1) : stop();
  }
  // It opens on the busiest frame, but the first play is from the start.
  let untouched = true;
  slider.onchange = () => untouched = false;
  function play() {
    button.textContent = 'Pause';
    advance(untouched ? 0 : (slider.valueAsNumber + 1) % count);
    untouched = false;
  }
  return {node: el('div', {class: 'player'}, button, slider), open: at => show(slider.value = at)};
}

function searchCards(network) {
  const {search, whole} = network;
  const {frames, owners} = search;
  const map = networkMap(network);
  const sentence = piece(el('p', {class: 'frame'}), index => frameSentence(search, index));
  const bars = partitionBars(search);
  const origins = new Set(search.origins);
  const closed = new Set(network.closedLines);
  const crosses = ({from, to}) => whole && owners[from.index] !== owners[to.index];
  const line = one => ({
    kind: closed.has(one.index) ? 'down' :
        crosses(one)            ? 'crossing' :
                                  '',
    text: lineName(one, network),
  });

  function show(index) {
    const costs =
        new Map(frames.slice(0, index + 1)
                    .flatMap(frame => frame.dots.map((dot, at) => [dot, frame.costs?.[at]])));
    const fresh = new Set(frames[index].dots);
    function dot(one) {
      const cost = costs.get(one.index);
      const state = fresh.has(one.index) ? 'fresh' : costs.has(one.index) ? 'reached' : 'unreached';
      const isOrigin = origins.has(one.index) && one.count === 1;
      const figure = cost === undefined ? '' : ` · ${formatNumber(cost)}`;
      return {
        kind: isOrigin ? `${state} end` : state,
        size: state === 'fresh' ? 9 : 6.5,
        colour: colourOf(owners[one.index]),
        text: `${dotName(one)}: partition ${owners[one.index]}${
            cost === undefined ? '' : `, cost ${cost}`}`,
        label: one.count === 1 && shortened(one.name, 16) + figure,
        importance: isOrigin ? 1 : 0,
      };
    }
    map.update({dot, line});
    sentence.update(index);
    bars.update(frames[index].work);
  }

  const controls = player(frames.length, show);
  controls.open(d3.scan(frames, (a, b) => d3.sum(b.work) - d3.sum(a.work)));
  const entry = (kind, text) => el('span', {}, el('span', {class: `swatch ${kind}`}), text);
  const legend =
      el('div', {class: 'legend'}, entry('fresh', 'its cost fell'),
         entry('reached', 'reached before'), entry('unreached', 'not yet'),
         network.lines.some(crosses) && keyEntry('', 'between partitions', true));
  return el(
      'div', {class: 'search'},
      card('The search, superstep by superstep', searchCaption(network), map.node, legend),
      el('section', {class: 'card replay'},
         abreast(el('div', {}, controls.node, sentence.node), bars.node)));
}
