#include "algorithms/betweenness/route_map.hpp"

#include <algorithm>
#include <ranges>

#include "algorithms/tarjan.hpp"
#include "hibana/errors.hpp"

namespace hibana::graph::detail {
namespace {

auto steps_of(const RouteMap& map, VertexId v) {
  return std::views::iota(map.starts[v], map.starts[v + 1]);
}

/// A height for each vertex. A free step that no zone starts climbs, or stays level if it is on a
/// cycle of such steps. No height passes the count of those steps.
Array<Cost> heights_of(const RouteMap& map) {
  Shard<None> free{{.owned = map.size(), .vertices = {{0, 0}}, .mirror_starts = {map.size()}}};
  for (VertexId v = 0; v < map.size(); ++v) {
    for (const std::uint32_t step : steps_of(map, v)) {
      if (map.costs[step] == 0 && map.zones[v] == 0) free.arcs.push_back({map.targets[step]});
    }
    free.topology.vertices.push_back({static_cast<std::uint32_t>(free.arcs.size()), v + 1});
  }
  const auto [component, count] = find_local_components(operators::Wiring(free));
  Array<Cost> levels(count, 0);
  for (const Arc<None>& arc : free.arcs) levels[component[arc.to]] = 1;
  Cost top = 0;
  for (Cost& level : levels | std::views::reverse) level = level == 0 ? 0 : ++top;
  Array<Cost> heights(map.size());
  for (VertexId v = 0; v < map.size(); ++v) heights[v] = levels[component[v]];
  return heights;
}

/// Each step's cost is stretched and given its climb, which adds the same to all routes between two
/// vertices. A free step that stays level costs 1, and all of those add up to less than a stretch.
/// A step from a zone can only be a route's first, so those can all be raised alike.
void lift_free_steps(RouteMap& map, const Atlas& atlas) {
  const Array<Cost> heights = heights_of(map);
  const Cost stretch = std::ranges::count(map.costs, 0) + 1;
  const Cost total = std::ranges::fold_left(map.costs, Cost{2}, std::plus{});
  if (total > 4 * cost_bound / stretch) {
    throw InputError(atlas.source +
                     ": the costs have too many digits to tell routes apart where links cost 0; "
                     "round them, or give those links a cost");
  }
  for (VertexId v = 0; v < map.size(); ++v) {
    for (const std::uint32_t step : steps_of(map, v)) {
      const Cost climb = heights[map.targets[step]] - heights[v];
      const Cost lifted = (map.costs[step] * stretch) + climb;
      map.costs[step] = map.zones[v] != 0 ? lifted + stretch : std::max<Cost>(lifted, 1);
    }
  }
}

}  // namespace

RouteMap RouteMap::of(const Atlas& atlas) {
  RouteMap map{.starts = {0}, .zones = atlas.zones};
  for (VertexId v = 0; v < atlas.vertex_count(); ++v) {
    for (const Step& step : atlas.out[v]) {
      const LinkId link = atlas.arcs[step.arc].link;
      if (step.cost < 0) {
        throw InputError(atlas.source + ": link " + atlas.link_name(link) + " costs " +
                         atlas.decimal(step.cost).str() +
                         ", and betweenness needs costs from 0 up; try --weight hops");
      }
      if (step.vertex == v) continue;
      map.targets.push_back(step.vertex);
      map.costs.push_back(step.cost);
      map.links.push_back(link);
    }
    map.starts.push_back(static_cast<std::uint32_t>(map.targets.size()));
  }
  if (std::ranges::contains(map.costs, 0)) lift_free_steps(map, atlas);
  if (std::ranges::adjacent_find(map.costs, std::not_equal_to{}) == map.costs.end()) {
    release(map.costs);
  }
  return map;
}

}  // namespace hibana::graph::detail
