// A network with an answer on it: routes, values on its vertices, or loads on its links.

function networkCaption({vertices, links, dots, lines, detail, coordinates, layers, measure}) {
  const size = `${formatCount(vertices)} ${vertices === 1 ? 'vertex' : 'vertices'} and ${
      countOf(links, 'link')}`;
  const unplaced = d3.sum(dots, dot => dot.at ? 0 : dot.count);
  const where = {
    degrees: 'at their coordinates, taken for longitude and latitude',
    plane: 'at their coordinates'
  }[coordinates];
  const named = dots.some(dot => typeof dot.value === 'string');
  const summary = {
    squares: 'each for the vertices in one square of a grid',
    clusters: 'each for the vertices nearest to one seed'
  }[detail];
  return [
    summary ? `${size}, summarised as ${countOf(dots.length, 'dot')}, ${summary}, and the ${
                  formatCount(lines.length)} main bundles of links between them.` :
              `${size}.`,
    where ?
        `They are placed ${where}${
            unplaced ? `; ${formatCount(unplaced)} with none lie beside their neighbours` : ''}.` :
        'There are no coordinates, so places show only what is linked.',
    summary && measure &&
        (layers.length > 0 ? 'A bundle shows its busiest link.' :
             named         ? `A dot shows the ${measure} of its best-linked vertex.` :
                             `A dot shows the highest ${measure} among its vertices.`),
  ].filter(Boolean)
      .join(' ');
}

/** Of a whole network, a route follows its very links. Of a summary, it joins its stops. */
function routeLook({dots, parallels, coordinates}, route, index, count) {
  const stops = route.stops.map(([dot]) => dots[dot]);
  const lineOf = (name, hop) => {
    const [from, to] = [stops[hop], stops[hop + 1]];
    const pair = `${Math.min(from.index, to.index)} ${Math.max(from.index, to.index)}`;
    const named = parallels.get(pair)?.filter(line => line.name === name) ?? [];
    return named.find(line => line.from === from) ?? named[0];
  };
  const placeOf = ([dot, at]) => coordinates && at ? at : [dots[dot].x, dots[dot].y];
  const found = route.links?.map(lineOf);
  const lines = found?.every(Boolean) && found;
  const text = `${count > 1 ? `Route ${index + 1}` : 'Route'}: cost ${route.cost}, ${
      countOf(route.hops, 'hop')}`;
  return {
    dots: stops,
    lines,
    stops: route.stops.map(placeOf),
    colour: index === 0 ? 'var(--accent)' : colourOf([0, 2, 3, 4, 5, 6, 7][index - 1]),
    // Each lies under those before it and is wider, so shared links show them all.
    size: (dots.length > 100 ? 3 : 4) + index * Math.min(3.5, 14 / count),
    summary: text,
    text: lines ? `${text}, by ${lines.map(line => line.name).join(' > ')}` : text,
  };
}

/** A row of buttons, of which one is pressed. */
function choices(names, choose) {
  const buttons = names.map(
      (name, index) =>
          el('button', {
            'aria-pressed': String(index === 0),
            onclick() {
              buttons.forEach((one, at) => one.ariaPressed = at === index);
              choose(index);
            },
          },
             name));
  return names.length > 1 && el('div', {class: 'controls choices'}, buttons);
}

function answerCard(network, title) {
  const map = networkMap(network);
  const legend = piece(el('div', {class: 'legend'}), entries => entries);
  const routes = network.routes.map((route, at, all) => routeLook(network, route, at, all.length));
  const onRoute = new Set(routes.flatMap(route => route.dots).filter(dot => dot.count === 1));
  const origins = network.search?.origins.map(index => network.dots[index]) ?? [];
  const ends = new Set([...origins, ...routes.map(route => route.dots.at(-1))]);
  const closed = new Set(network.closedDots);
  const values = shadeDots(network);
  const largest = d3.max(network.dots, dot => dot.count);

  function dot(one) {
    const {detail, figure, size = 5.5, ...look} = values.look(one);
    const kinds = [look.kind, ends.has(one) && 'end', closed.has(one.index) && 'down'];
    const isMarked =
        ends.has(one) || closed.has(one.index) || (onRoute.has(one) && onRoute.size < 20);
    const isBare = network.detail === 'squares' && !look.colour && one.index >= network.kept;
    const bulk = network.detail === 'clusters' ? 0.55 + 0.9 * Math.sqrt(one.count / largest) : 1;
    return {
      ...look,
      size: isBare ? 1 : size * bulk,
      colour: look.colour ?? (onRoute.has(one) && (network.whole || isMarked) ? 'var(--ink)' : ''),
      kind: kinds.filter(Boolean).join(' '),
      text: [dotName(one), detail, closed.has(one.index) && 'closed'].filter(Boolean).join(': '),
      label: (one.count === 1 || look.importance > 0) &&
          (figure ? `${shortened(one.name, 16)} · ${figure}` : one.name),
      importance: ends.has(one) ? 3 :
          isMarked              ? 2 :
                                  look.importance ?? 0,
    };
  }

  function show(index) {
    const loads = shadeLines(network, network.layers[index]);
    function line(one) {
      const {detail, ...look} = loads.look(one);
      return {...look, text: [lineName(one, network, index), detail].filter(Boolean).join(', ')};
    }
    const left = network.routeCount - routes.length;
    map.update({dot, line, routes: routes.toReversed()});
    legend.update([
      routes.map(route => keyEntry(route.colour, route.summary)),
      left > 0 && el('span', {}, `${countOf(left, 'more route')} not drawn`), values.legend,
      loads.legend
    ]);
  }
  show(0);
  const made = card(
      title, networkCaption(network), choices(network.layers.map(layer => layer.name), show),
      map.node, legend.node, network.remarks.map(text => remark().update(text).node));
  made.classList.add('answer');
  return made;
}

defineSection('network', (root, drawing) => {
  const network = layOutNetwork(drawing);
  if (drawing.rest !== null) network.dots[drawing.rest].isRest = true;
  network.hasCosts = network.lines.some(line => line.cost !== 1);
  const {routeCount, measure, layers} = network;
  const title = routeCount > 0 ? (routeCount > 1 ? 'The routes' : 'The route') :
      measure ? `${capitalised(measure)} of each ${layers.length > 0 ? 'link' : 'vertex'}` :
                'The network';
  root.append(abreast(answerCard(network, title), network.search && searchCards(network)));
});
