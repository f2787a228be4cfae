#pragma once

#include <compare>
#include <cstdint>

#include "hibana/errors.hpp"
#include "hibana/graph/cost.hpp"
#include "hibana/graph/pregel.hpp"

namespace hibana::graph {

/// How a vertex is best reached. Of two routes the cheaper wins, then the one with fewer hops, then
/// the one whose last link comes earlier in the input.
template <class Cost>
struct Reach {
  Cost cost;
  std::uint64_t hops;
  LinkId link;        ///< The last one; `no_link` at the source and where there is no route.
  VertexId previous;  ///< Where that link starts; `no_vertex` likewise.

  [[nodiscard]] bool reached() const { return cost != infinite_cost<Cost>; }
  auto operator<=>(const Reach&) const = default;
};

/// Shortest paths from one vertex. As it stands this is Bellman-Ford: keep the best route seen, and
/// offer it to the neighbours. The priority lets the runtime settle near vertices first, as
/// Dijkstra's algorithm does.
template <class E>
struct ShortestPaths {
  using Label = Reach<CostOf<E>>;
  static constexpr Label unreached{infinite_cost<CostOf<E>>, 0, no_link, no_vertex};

  VertexId source;

  [[nodiscard]] Label initial(const auto& vertex) const {
    return vertex.id == source ? Label{{}, 0, no_link, no_vertex} : unreached;
  }

  static Label send(const Label& route, const OutEdge<E>& edge) {
    return {add_cost(route.cost, edge.value), route.hops + 1, edge.link, edge.from};
  }

  static auto priority(const Label& route) { return plain(route.cost); }
};

/// The cheapest way from `source` to every vertex, with the edge values as weights. It is an
/// `InputError` if the source is unknown, a weight is negative, or a cost passes its type's range.
template <class V, class E>
[[nodiscard]] Graph<Reach<CostOf<E>>, E> shortest_paths(const Graph<V, E>& graph,
                                                        const Id& source) {
  const VertexId start = graph.require(source);
  if (std::is_signed_v<E> && graph.summary().negative_values) {
    throw InputError(
        "shortest paths need weights from 0 up, and the graph has a negative one or NaN");
  }
  auto paths = pregel(graph, ShortestPaths<E>{start});
  if constexpr (std::is_floating_point_v<E> || sizeof(E) > 4) {
    const auto overflowed = [](const Array<Reach<CostOf<E>>>& routes) {
      return std::ranges::contains(routes, overflowed_cost<CostOf<E>>, &Reach<CostOf<E>>::cost);
    };
    if (paths.values().map(overflowed).reduce(std::logical_or{})) {
      throw InputError("the cost of a route is too large to hold; scale the weights down");
    }
  }
  return paths;
}

}  // namespace hibana::graph
