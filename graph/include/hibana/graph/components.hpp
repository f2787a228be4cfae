#pragma once

#include "hibana/graph/graph.hpp"
#include "hibana/graph/targets.hpp"

namespace hibana::graph {
namespace detail {

/// For each owned vertex, the least id in its component.
Rounds<Array<VertexId>> find_components(Peer& peer, const Topology& topology, Targets targets);

template <class E>
Rounds<Array<VertexId>> components_of(Peer& peer, const Input<SharedShard<E>>& shards) {
  const SharedShard<E> shard = *shards.single();
  co_return co_await find_components(peer, shard->topology, Targets(*shard));
}

}  // namespace detail

/// For each vertex, the first vertex of its component. Directions are ignored.
template <class V, class E>
[[nodiscard]] Graph<VertexId, E> components(const Graph<V, E>& graph) {
  return {graph.shards(), resident_loop(graph.context(), graph.partitions(),
                                        fn<detail::components_of<E>>, graph.shards())
                              .set_name("components")};
}

}  // namespace hibana::graph
