#pragma once

#include "hibana/graph/wired.hpp"

namespace hibana::graph {
namespace detail {

Rounds<Array<VertexId>> find_strong_components(Peer& peer, Wiring graph);

}  // namespace detail

/// For each vertex, the first of the vertices that it both reaches and is reached by.
template <class V, class E>
[[nodiscard]] Graph<VertexId, E> strong_components(const Graph<V, E>& graph) {
  return detail::apply_wired<VertexId, detail::find_strong_components>(graph);
}

}  // namespace hibana::graph
