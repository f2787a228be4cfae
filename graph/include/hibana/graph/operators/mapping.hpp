#pragma once

#include <type_traits>
#include <utility>

#include "hibana/graph/operators/scene.hpp"

namespace hibana::graph::operators {

template <class W, class V, class E, class F>
Rounds<Array<W>> map_each_vertex(Peer& peer, const Input<SharedShard<E>>& shards,
                                 const Input<Array<V>>& input, const F& f) {
  const SharedShard<E> shard = *shards.single();
  const auto values = input.single();
  co_return co_await map_owned<W>(peer, shard->topology,
                                  [&](LocalId v, IdView id) { return call(f, id, (*values)[v]); });
}

template <class W, class E, class F>
Rounds<SharedShard<W>> map_each_edge(Peer& peer, const Input<SharedShard<E>>& shards, const F& f) {
  const auto scene = co_await scene_of_edges(peer, *shards.single());
  co_return co_await with_edge_values<W>(peer, *scene.shard, [&](LocalId v, std::uint32_t edge) {
    return call(f, scene.edge(v, edge));
  });
}

template <class W, class V, class E, class F>
Rounds<SharedShard<W>> map_each_triplet(Peer& peer, const Input<SharedShard<E>>& shards,
                                        const Input<Array<V>>& values, const F& f) {
  const auto scene = co_await Scene<V, E>::of(peer, *shards.single(), *values.single());
  co_return co_await with_edge_values<W>(peer, *scene.shard, [&](LocalId v, std::uint32_t edge) {
    return call(f, scene.triplet(v, edge));
  });
}

/// The same vertices and links, where they are, with other values.
template <class V, class E>
struct Mapping {
  /// `f(value, args...)` on each vertex.
  template <class F, class... Args>
  [[nodiscard]] auto map_values(this const Graph<V, E>& self, F f, Args... args) {
    using U = std::remove_cvref_t<std::invoke_result_t<const F&, const V&, const Args&...>>;
    const auto map_all = [](const Array<V>& values, const F& function, const Args&... rest) {
      Array<U> mapped;
      mapped.reserve(values.size());
      for (const V& value : values) mapped.push_back(function(value, rest...));
      return mapped;
    };
    return Graph<U, E>(self.shards(), self.values().map(map_all, f, std::move(args)...));
  }

  /// `f(id, value, args...)` on each vertex. The id is an `IdView`.
  template <class F, class... Args>
  [[nodiscard]] auto map_vertices(this const Graph<V, E>& self, F f, Args... args) {
    using Bound = std::tuple<F, Args...>;
    using W = CallResult<Bound, IdView, V>;
    return Graph<W, E>(self.shards(), over_shards<map_each_vertex<W, V, E, Bound>>(
                                          self, self.values(), bound(f, std::move(args)...)));
  }

  /// `f(edge, args...)` on each link. The edge is an `EdgeView<E>`.
  template <class F, class... Args>
  [[nodiscard]] auto map_edges(this const Graph<V, E>& self, F f, Args... args) {
    using Bound = std::tuple<F, Args...>;
    using W = CallResult<Bound, EdgeView<E>>;
    return Graph<V, W>(over_shards<map_each_edge<W, E, Bound>>(self, bound(f, std::move(args)...)),
                       self.values());
  }

  /// `f(triplet, args...)` on each link. The triplet is a `TripletView<V, E>`.
  template <class F, class... Args>
  [[nodiscard]] auto map_triplets(this const Graph<V, E>& self, F f, Args... args) {
    using Bound = std::tuple<F, Args...>;
    using W = CallResult<Bound, TripletView<V, E>>;
    return Graph<V, W>(over_shards<map_each_triplet<W, V, E, Bound>>(self, self.values(),
                                                                     bound(f, std::move(args)...)),
                       self.values());
  }
};

}  // namespace hibana::graph::operators
