#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "hibana/graph/shortest_paths.hpp"

namespace hibana::graph {

template <class Cost>
struct Route {
  Cost cost;
  std::vector<Id> vertices;   ///< From the source to the target.
  std::vector<LinkId> links;  ///< One fewer.
};

namespace detail {

/// Finds the local id of an owned vertex, with a bit for each id of the graph.
class OwnedIndex {
 public:
  explicit OwnedIndex(const Topology& topology);
  [[nodiscard]] std::optional<LocalId> find(VertexId id) const;

 private:
  [[nodiscard]] std::uint32_t position(VertexId id) const;

  Array<std::uint64_t> owned_;
  Array<std::uint32_t> before_;  // For each word of bits, the bits set in those before it.
  Array<LocalId> locals_;
};

/// Follows predecessors back from `target`: each partition as far as they stay its own. Returns the
/// vertices of the route that this partition owns.
template <class Cost, class E>
Rounds<std::vector<std::pair<VertexId, Reach<Cost>>>> walk_back(
    Peer& peer, const Input<SharedShard<E>>& shards, const Input<Array<Reach<Cost>>>& input,
    VertexId target) {
  const OwnedIndex index((*shards.single())->topology);
  const auto routes = input.single();
  std::vector<std::pair<VertexId, Reach<Cost>>> mine;
  for (VertexId at = target; at != no_vertex;) {
    std::optional<VertexId> next;
    while (const auto v = index.find(next.value_or(at))) {
      next = mine.emplace_back(next.value_or(at), (*routes)[*v]).second.previous;
    }
    for (const auto& theirs : co_await peer.all_gather(next)) at = theirs->value_or(at);
  }
  co_return std::move(mine);
}

}  // namespace detail

/// The route to `target` in a result of `shortest_paths`, or nothing if there is none.
template <class Cost, class E>
[[nodiscard]] std::optional<Route<Cost>> route_to(const Graph<Reach<Cost>, E>& paths,
                                                  const Id& target) {
  auto stops = resident_loop(paths.context(), paths.partitions(), fn<detail::walk_back<Cost, E>>,
                             paths.shards(), paths.values(), paths.require(target))
                   .flat_map([](const auto& part) -> const auto& { return part; })
                   .collect();
  std::ranges::sort(stops, {}, [](const auto& stop) { return stop.second.hops; });
  if (!stops.back().second.reached()) return std::nullopt;

  std::vector<VertexId> vertices;
  std::vector<LinkId> links;
  for (const auto& [vertex, reach] : stops) {
    vertices.push_back(vertex);
    if (reach.hops > 0) links.push_back(reach.link);
  }
  return Route<Cost>{stops.back().second.cost, paths.names(vertices), std::move(links)};
}

}  // namespace hibana::graph
