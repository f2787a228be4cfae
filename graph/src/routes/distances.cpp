#include "hibana/graph/routes/distances.hpp"

#include <utility>

#include "routes/potentials.hpp"

namespace hibana::graph {
namespace {

/// The arcs by which a search could come back to an origin that is a zone. At a negative cost that
/// would displace the origin, and then nothing could leave it, so they are followed last.
std::vector<ArcId> arcs_into_zones(const Atlas& atlas, std::span<const VertexId> origins,
                                   bool backward) {
  std::vector<ArcId> arcs;
  for (const VertexId origin : origins) {
    if (!atlas.has_negative_costs || atlas.zones[origin] == 0) continue;
    for (const Step& step : (backward ? atlas.out : atlas.in)[origin]) arcs.push_back(step.arc);
  }
  return arcs;
}

std::vector<Distance> measure(const Atlas& atlas, std::span<const VertexId> origins, bool backward,
                              const DistanceOptions& options) {
  const Potentials potentials = find_potentials(atlas, origins, backward);
  SearchOptions search = potentials.search(backward);
  if (options.limit) search.limit = atlas.cost_at_most(*options.limit);
  const auto last_arcs = arcs_into_zones(atlas, origins, backward);
  std::vector<std::uint8_t> blocked(last_arcs.empty() ? 0 : atlas.arcs.size());
  for (const ArcId arc : last_arcs) blocked[arc] = 1;
  search.blocked_arcs = blocked;
  Dijkstra tree(atlas);
  tree.run(origins, search);

  std::vector<Distance> found(atlas.vertex_count());
  const auto follow = [&](const AtlasArc& arc) {
    const auto [previous, vertex] =
        backward ? std::pair(arc.to, arc.from) : std::pair(arc.from, arc.to);
    const bool is_origin = tree.via(previous) == no_arc;
    if (tree.cost(previous) == unreachable || (!is_origin && atlas.zones[previous] != 0)) return;
    const Cost cost = tree.cost(previous) + arc.cost;
    if (cost >= found[vertex].cost) return;
    found[vertex] = {cost, previous, arc.link, is_origin ? previous : found[previous].origin};
  };
  for (const VertexId vertex : tree.settled()) {
    if (tree.via(vertex) == no_arc) {
      found[vertex] = {.cost = 0, .origin = vertex};
    } else {
      follow(atlas.arcs[tree.via(vertex)]);
    }
  }
  for (const ArcId arc : last_arcs) follow(atlas.arcs[arc]);
  // Among negative costs a route may pass the limit and come back under it, so this comes last.
  for (Distance& distance : found) {
    if (distance.cost > search.limit) distance = {};
  }
  return found;
}

}  // namespace

std::vector<Distance> distances_from(const Atlas& atlas, std::span<const VertexId> sources,
                                     const DistanceOptions& options) {
  return measure(atlas, sources, false, options);
}

std::vector<Distance> distances_to(const Atlas& atlas, std::span<const VertexId> targets,
                                   const DistanceOptions& options) {
  return measure(atlas, targets, true, options);
}

}  // namespace hibana::graph
