#pragma once

#include <cstdint>
#include <limits>

#include "hibana/graph/pregel.hpp"

namespace hibana::graph {

/// Each vertex keeps the fewest hops that it hears of. The priority makes that level by level.
struct BreadthFirst {
  using Label = std::uint32_t;
  static constexpr Label unreached = std::numeric_limits<Label>::max();

  VertexId source;

  [[nodiscard]] Label initial(const auto& vertex) const {
    return vertex.id == source ? 0 : unreached;
  }
  static Label send(Label hops, const auto& /*edge*/) { return hops + 1; }
  static Label priority(Label hops) { return hops; }
};

/// The fewest links from `source` to each vertex, or `BreadthFirst::unreached`. An unknown source
/// is an `InputError`.
template <class V, class E>
[[nodiscard]] Graph<std::uint32_t, E> breadth_first(const Graph<V, E>& graph, const Id& source) {
  return pregel(graph, BreadthFirst{graph.require(source)});
}

}  // namespace hibana::graph
