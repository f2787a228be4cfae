#pragma once

#include <utility>
#include <vector>

#include "hibana/graph/operators/rebuilding.hpp"
#include "hibana/graph/operators/scene.hpp"

namespace hibana::graph::operators {

/// What is kept of a shard, with `value(old edge)` on its edges.
template <class E>
Rounds<SharedShard<E>> trimmed(Peer& peer, const Shard<E>& shard, const Kept& kept, auto value) {
  const Rewired rest = co_await trim(peer, Wiring(shard), kept);
  co_return co_await with_edge_values<E>(
      peer, rest, [&](LocalId /*v*/, std::uint32_t edge) { return value(rest.arcs[edge].value); });
}

template <class V, class E>
Rounds<Built<V, E>> keep_only(Peer& peer, const Shard<E>& shard, const Array<V>& values,
                              const Kept& kept) {
  Built<V, E> rest;
  rest.first = co_await trimmed(peer, shard, kept,
                                [&](std::uint32_t edge) { return shard.arcs[edge].value; });
  rest.second.reserve(rest.first->topology.owned);
  for (LocalId v = 0; v < shard.topology.owned; ++v) {
    if (kept.vertices[v] != 0) rest.second.push_back(values[v]);
  }
  co_return std::move(rest);
}

struct KeepAll {
  static bool operator()(const auto&... /*anything*/) { return true; }
};

template <class V, class E, class KeepVertex, class KeepEdge>
Rounds<Built<V, E>> filter_shard(Peer& peer, const Input<SharedShard<E>>& shards,
                                 const Input<Array<V>>& values, const KeepVertex& keep_vertex,
                                 const KeepEdge& keep_edge) {
  const auto scene = co_await Scene<V, E>::of(peer, *shards.single(), *values.single());
  const Shard<E>& shard = *scene.shard;
  Kept kept{Flags(shard.topology.owned), Flags(shard.arcs.size())};
  for (LocalId v = 0; v < shard.topology.owned; ++v)
    kept.vertices[v] = call(keep_vertex, scene.name(v), scene.values[v]) ? 1 : 0;
  const Flags stays = co_await with_mirrors(peer, shard.topology, kept.vertices);
  for_each_edge(shard.topology, [&](LocalId v, std::uint32_t edge) {
    const bool ends_stay = stays[v] != 0 && stays[shard.arcs[edge].to] != 0;
    kept.edges[edge] = ends_stay && call(keep_edge, scene.triplet(v, edge)) ? 1 : 0;
  });
  co_return co_await keep_only(peer, shard, scene.values, kept);
}

template <class V, class E, class Other>
Rounds<Built<V, E>> mask_shard(Peer& peer, const Input<SharedShard<E>>& shards,
                               const Input<Array<V>>& input, const Input<SharedShard<Other>>& slice,
                               MatchBy match) {
  const SharedShard<E> shard = *shards.single();
  const auto values = input.single();
  std::vector<SharedShard<Other>> held;
  std::vector<Wiring> others;
  slice.for_each(
      [&](const SharedShard<Other>& other) { others.emplace_back(*held.emplace_back(other)); });
  const Kept kept = co_await match_graph(peer, Wiring(*shard), std::move(others), match);
  co_return co_await keep_only(peer, *shard, *values, kept);
}

template <class E>
Rounds<SharedShard<E>> reversed(Peer& peer, SharedShard<E> shard) {
  if (has_cables(shard->topology)) co_return shard;
  const auto turned = co_await transpose(peer, Wiring(*shard));
  Array<E> values = co_await send<E>(peer, turned.second,
                                     [&](std::uint32_t edge) { return shard->arcs[edge].value; });
  co_return co_await with_edge_values<E>(peer, turned.first, [&](LocalId, std::uint32_t edge) -> E {
    return std::move(values[turned.first.arcs[edge].value]);
  });
}

template <class E>
Rounds<SharedShard<E>> reverse_shard(Peer& peer, const Input<SharedShard<E>>& shards) {
  return reversed(peer, *shards.single());
}

template <class E, class Merge>
Rounds<SharedShard<E>> merge_parallels(Peer& peer, const Input<SharedShard<E>>& shards,
                                       const Merge& merge) {
  const SharedShard<E> shard = *shards.single();
  Kept kept{Flags(shard->topology.owned, 1), Flags(shard->arcs.size(), 1)};
  Array<E> values(shard->arcs.size());
  for (std::size_t edge = 0; edge < values.size(); ++edge) values[edge] = shard->arcs[edge].value;
  for (const auto& [first, repeat] : find_parallels(Wiring(*shard))) {
    values[first] = call(merge, std::as_const(values)[first], shard->arcs[repeat].value);
    kept.edges[repeat] = 0;
  }
  co_return co_await trimmed(peer, *shard, kept,
                             [&](std::uint32_t edge) -> E { return std::move(values[edge]); });
}

template <class V, class E>
Rounds<Built<V, E>> repartition_shards(Peer& peer, const Input<SharedShard<E>>& shards,
                                       const Input<Array<V>>& values) {
  Rebuilder<V, E> rebuilder;
  shards.for_each([&](const SharedShard<E>& shard) { rebuilder.add_shard(*shard); });
  values.for_each([&](const Array<V>& more) { rebuilder.add_values(more); });
  co_return co_await rebuilder.finish(peer);
}

/// Other vertices or links. A link keeps its `LinkId`, so those that are left may have gaps. Ids
/// are ranked afresh, so a vertex may get a lower `VertexId`.
template <class V, class E>
struct Reshaping {
  /// The vertices for which `keep_vertex(id, value, args...)` holds and, of the links between them,
  /// those for which `keep_edge(triplet, args...)` does.
  template <class KeepVertex, class KeepEdge, class... Args>
  [[nodiscard]] Graph<V, E> subgraph(this const Graph<V, E>& self, KeepVertex keep_vertex,
                                     KeepEdge keep_edge, const Args&... args) {
    auto vertices = bound(keep_vertex, args...);
    auto edges = bound(keep_edge, args...);
    return unpack(over_shards<filter_shard<V, E, decltype(vertices), decltype(edges)>>(
        self, self.values(), std::move(vertices), std::move(edges)));
  }

  template <class F, class... Args>
  [[nodiscard]] Graph<V, E> filter_vertices(this const Graph<V, E>& self, F keep,
                                            const Args&... args) {
    return self.subgraph(keep, KeepAll{}, args...);
  }

  template <class F, class... Args>
  [[nodiscard]] Graph<V, E> filter_edges(this const Graph<V, E>& self, F keep,
                                         const Args&... args) {
    return self.subgraph(KeepAll{}, keep, args...);
  }

  [[nodiscard]] Graph<V, E> remove_loops(this const Graph<V, E>& self) {
    return self.filter_edges([](const TripletView<V, E>& link) { return link.from != link.to; });
  }

  /// The vertices and links that `other` has too, with this graph's values. By link, it is an
  /// `InputError` if a `LinkId` joins other vertices in `other`.
  template <class U, class Other>
  [[nodiscard]] Graph<V, E> mask(this const Graph<V, E>& self, const Graph<U, Other>& other,
                                 MatchBy match = MatchBy::link) {
    return unpack(over_shards<mask_shard<V, E, Other>>(self, self.values(), other.shards(), match));
  }

  /// Every link turned round. Cables stay as they are.
  [[nodiscard]] Graph<V, E> reverse(this const Graph<V, E>& self) {
    return Graph<V, E>(over_shards<reverse_shard<E>>(self), self.values());
  }

  /// One link for all with the same start and end. It has the first one's id, and their values
  /// folded in link order by `merge(so far, next, args...)`.
  template <class Merge, class... Args>
  [[nodiscard]] Graph<V, E> merge_parallel_edges(this const Graph<V, E>& self, Merge merge,
                                                 Args... args) {
    return Graph<V, E>(over_shards<merge_parallels<E, std::tuple<Merge, Args...>>>(
                           self, bound(merge, std::move(args)...)),
                       self.values());
  }

  /// The same graph dealt out afresh, which also evens out a lopsided subgraph. 0 partitions is the
  /// context's default.
  [[nodiscard]] Graph<V, E> repartition(this const Graph<V, E>& self, int partitions = 0) {
    return unpack(resident_loop(self.context(), partitions, fn<repartition_shards<V, E>>,
                                self.shards(), self.values()));
  }
};

}  // namespace hibana::graph::operators
