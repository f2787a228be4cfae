#pragma once

#include "hibana/errors.hpp"
#include "hibana/graph/wired.hpp"

namespace hibana::graph {

struct CommunityOptions {
  /// At most this many. Labels may swap back and forth for ever, so there must be a bound.
  int iterations = 10;
};

namespace detail {

Rounds<Array<VertexId>> propagate_labels(Peer& peer, Wiring given, int iterations);

}  // namespace detail

/// Label propagation, as LDBC Graphalytics defines it. Each vertex starts with itself as its label.
/// In an iteration all take at once the commonest label of their neighbours, and of several the
/// least. Each link but a loop is a vote at both its ends, whichever way it points.
template <class V, class E>
[[nodiscard]] Graph<VertexId, E> communities(const Graph<V, E>& graph,
                                             CommunityOptions options = {}) {
  if (options.iterations < 0) throw InputError("communities need iterations from 0 up");
  return detail::apply_wired<VertexId, detail::propagate_labels>(graph, options.iterations);
}

}  // namespace hibana::graph
