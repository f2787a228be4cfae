#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

#include "hibana/errors.hpp"
#include "hibana/graph/cost.hpp"
#include "hibana/graph/pregel.hpp"

namespace hibana::graph {

struct LandmarkOptions {
  /// Gives the costs from the landmarks, and not to them.
  bool from_landmarks = false;
};

/// `ShortestPaths` without the routes, which makes its labels a third of the size.
template <class E>
struct LeastCost {
  using Label = CostOf<E>;
  static constexpr Label unreached = infinite_cost<Label>;

  VertexId source;

  [[nodiscard]] Label initial(const auto& vertex) const {
    return vertex.id == source ? Label{} : unreached;
  }
  static Label send(Label cost, const OutEdge<E>& edge) { return add_cost(cost, edge.value); }
  static auto priority(Label cost) { return plain(cost); }
};

namespace detail {

template <class E>
Rounds<Array<std::vector<CostOf<E>>>> search_landmarks(Peer& peer,
                                                       const Input<SharedShard<E>>& shards,
                                                       const std::vector<VertexId>& landmarks,
                                                       bool backward) {
  using Costs = std::vector<CostOf<E>>;
  SharedShard<E> shard = *shards.single();
  if (backward) shard = co_await operators::reversed(peer, shard);
  const Topology& topology = shard->topology;
  peer.require_memory(topology.owned * (sizeof(Costs) + (landmarks.size() * sizeof(CostOf<E>))),
                      "the table of landmarks");

  Array<Costs> table(topology.owned, Costs(landmarks.size()));
  const Array<None> no_values(topology.owned);
  for (std::size_t column = 0; column < landmarks.size(); ++column) {
    const LeastCost<E> program{landmarks[column]};
    const auto costs = co_await run_monotone(peer, *shard, no_values, program);
    if (std::ranges::contains(costs, overflowed_cost<CostOf<E>>)) {
      throw InputError("the cost to a landmark is too large to hold; scale the weights down");
    }
    for (LocalId v = 0; v < topology.owned; ++v) table[v][column] = costs[v];
  }
  co_return std::move(table);
}

}  // namespace detail

/// For each vertex, the cost of its cheapest route to each of `ids` in turn, or `infinite_cost`.
/// The edge values are the weights. It is an `InputError` if a landmark is unknown, a weight is
/// negative, or a cost passes its type's range.
template <class V, class E>
[[nodiscard]] Graph<std::vector<CostOf<E>>, E> landmarks(const Graph<V, E>& graph,
                                                         const std::vector<Id>& ids,
                                                         LandmarkOptions options = {}) {
  std::vector<VertexId> vertices;
  for (const Id& id : ids) vertices.push_back(graph.require(id));
  if (std::is_signed_v<E> && graph.summary().negative_values) {
    throw InputError("landmarks need weights from 0 up, and the graph has a negative one or NaN");
  }
  return {graph.shards(), operators::over_shards<detail::search_landmarks<E>>(
                              graph, std::move(vertices), !options.from_landmarks)};
}

}  // namespace hibana::graph
