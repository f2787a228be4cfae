#pragma once

// An algorithm that ignores edge values is compiled once, in the library, over a `Wiring`.

#include <utility>

#include "hibana/graph/graph.hpp"

namespace hibana::graph::detail {

using operators::Wiring;

template <class Result, auto Body, class E, class... Args>
Rounds<Array<Result>> run_wired(Peer& peer, const Input<SharedShard<E>>& shards,
                                const Args&... args) {
  const SharedShard<E> shard = *shards.single();
  co_return co_await Body(peer, Wiring(*shard), args...);
}

/// The graph with the values that `Body(peer, wiring, args...)` gives each partition's vertices.
template <class Result, auto Body, class V, class E, class... Args>
Graph<Result, E> apply_wired(const Graph<V, E>& graph, Args... args) {
  return {graph.shards(),
          operators::over_shards<run_wired<Result, Body, E, Args...>>(graph, std::move(args)...)};
}

}  // namespace hibana::graph::detail
