#include "algorithms/places.hpp"

#include <numeric>
#include <ranges>

namespace hibana::graph::detail {

Array<Place> places_of(const Topology& topology, const Places& places) {
  Array<Place> place_of(topology.size());
  std::iota(place_of.begin(), place_of.begin() + topology.owned, places.first_rank());
  for (std::size_t p = 0; p + 1 < places.starts.size(); ++p) {
    for (LocalId v = topology.mirror_starts[p]; v < topology.mirror_starts[p + 1]; ++v) {
      place_of[v] = places.starts[p] + topology.home_of(v);
    }
  }
  return place_of;
}

Shard<None> connect(const Places& places, std::span<const VertexId> ids, Lists<Arc<None>> edges) {
  const LocalId owned = places.own_count();
  Topology topology{.owned = owned, .mirror_starts = {owned}};
  if (owned == 0 || owned == places.total()) {
    topology.mirror_starts.resize(places.starts.size(), owned);
  } else {
    const LocalIndex index(places, edges.items | std::views::transform(&Arc<None>::to));
    for (Arc<None>& arc : edges.items) arc.to = index[arc.to];
    for (const auto [first, end] : places.starts | std::views::pairwise) {
      for (Place place = first; first != places.first_rank() && place < end; ++place) {
        if (index.contains(place)) topology.mirror_homes.push_back(place - first);
      }
      topology.mirror_starts.push_back(owned + topology.mirror_homes.size());
    }
  }
  topology.vertices.resize(std::size_t{topology.size()} + 1, {edges.starts.back(), no_vertex});
  for (LocalId v = 0; v < owned; ++v) topology.vertices[v] = {edges.starts[v], ids[v]};
  return {std::move(topology), std::move(edges.items)};
}

}  // namespace hibana::graph::detail
