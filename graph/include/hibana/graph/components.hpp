#pragma once

#include "hibana/graph/pregel.hpp"

namespace hibana::graph {

/// Every vertex keeps the least id that it hears of. With that id as the priority, a component's
/// least id floods it before the others have spread.
struct Components {
  using Label = VertexId;
  static constexpr Label unreached = no_vertex;

  static Label initial(const auto& vertex) { return vertex.id; }
  static Label send(Label least, const auto& /*edge*/) { return least; }
  static VertexId priority(Label least) { return least; }
};

/// For each vertex, the first vertex of its component. Directions are ignored.
template <class V, class E>
[[nodiscard]] Graph<VertexId, E> components(const Graph<V, E>& graph) {
  return pregel(graph.undirected(), Components{});
}

}  // namespace hibana::graph
