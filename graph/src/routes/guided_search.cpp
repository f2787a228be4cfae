#include "routes/guided_search.hpp"

#include <algorithm>
#include <ranges>

#include "routes/potentials.hpp"

namespace hibana::graph {

AtlasRoute to_route(const Atlas& atlas, VertexId start, const Trail& trail) {
  AtlasRoute route{.cost = trail.cost, .vertices = {start}};
  for (const ArcId arc : trail.arcs) {
    route.vertices.push_back(atlas.arcs[arc].to);
    route.links.push_back(atlas.arcs[arc].link);
  }
  return route;
}

bool is_preferred(const AtlasRoute& left, const AtlasRoute& right) {
  if (left.cost != right.cost) return left.cost < right.cost;
  if (left.links.size() != right.links.size()) return left.links.size() < right.links.size();
  return std::ranges::lexicographical_compare(left.links | std::views::reverse,
                                              right.links | std::views::reverse);
}

GuidedSearch::GuidedSearch(const Atlas& atlas, VertexId start, VertexId end)
    : atlas(atlas),
      start(start),
      end(end),
      blocked_vertices(atlas.vertex_count(), 1),
      blocked_arcs(atlas.arcs.size()),
      dijkstra_(atlas),
      potentials_(atlas.vertex_count()),
      hops_(atlas.vertex_count()) {
  dijkstra_.run(end, find_potentials(atlas, {&start, 1}).search(true));
  for (const VertexId vertex : dijkstra_.settled()) {
    blocked_vertices[vertex] = vertex != start && vertex != end && atlas.zones[vertex] != 0;
    potentials_[vertex] = -dijkstra_.cost(vertex);
    hops_[vertex] = dijkstra_.hops(vertex);
  }
}

std::optional<Trail> GuidedSearch::find(VertexId from, std::size_t effort) {
  floor_ = unreachable;
  const auto give_up = [&](VertexId last) {
    if (dijkstra_.settled().size() < effort) return false;
    floor_ = dijkstra_.cost(last) + remaining(last).cost;
    return true;
  };
  dijkstra_.run(from, {.target = end,
                       .blocked_arcs = blocked_arcs,
                       .blocked_vertices = blocked_vertices,
                       .potentials = potentials_,
                       .enough = std::ref(give_up)});
  visits_ += dijkstra_.settled().size();
  if (dijkstra_.cost(end) == unreachable) return std::nullopt;
  return Trail{dijkstra_.cost(end), dijkstra_.route(end)};
}

}  // namespace hibana::graph
