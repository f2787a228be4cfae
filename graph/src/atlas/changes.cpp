#include "hibana/graph/atlas/changes.hpp"

#include <algorithm>

#include "atlas/adjacency.hpp"
#include "atlas/scaling.hpp"
#include "hibana/errors.hpp"

namespace hibana::graph {

void set_costs(Atlas& atlas, std::span<const LinkCost> costs, Notices& notices) {
  Array<Decimal> all;
  all.reserve(atlas.links.size());
  for (const Link& link : atlas.links) all.push_back(atlas.decimal(atlas.arcs[link.arc].cost));
  for (const auto& [link, cost] : costs) {
    if (link >= all.size()) {
      throw InputError(atlas.source + ": there is no link at position " + std::to_string(link));
    }
    all[link] = cost;
  }
  const Array<Cost> scaled = adopt_costs(all, atlas, notices);
  for (AtlasArc& arc : atlas.arcs) arc.cost = scaled[arc.link];
  for (Adjacency* adjacency : {&atlas.out, &atlas.in}) {
    for (Step& step : adjacency->steps) step.cost = atlas.arcs[step.arc].cost;
  }
}

void reopen(Atlas& atlas) {
  std::ranges::fill(atlas.closed_arcs, 0);
  std::ranges::fill(atlas.closed_vertices, 0);
  index_arcs(atlas);
}

}  // namespace hibana::graph
