#pragma once

// What the typed half of the operators shares: calling users' functions, and making new shards.

#include <cstdint>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

#include "hibana/graph/operators/wiring.hpp"
#include "hibana/loop.hpp"

namespace hibana::graph::operators {

/// A function with its trailing arguments, as one value that travels.
template <class F, class... Args>
std::tuple<F, Args...> bound(F f, Args... args) {
  return std::tuple<F, Args...>(f, std::move(args)...);
}

template <class Bound, class... First>
auto call(const Bound& function, const First&... first) {
  return std::apply([&](const auto& f, const auto&... args) { return f(first..., args...); },
                    function);
}

template <class Bound, class... First>
using CallResult = decltype(call(std::declval<const Bound&>(), std::declval<const First&>()...));

/// Runs `Body(peer, shards, args...)` as a loop over a graph's partitions.
template <auto Body, class V, class E, class... Args>
auto over_shards(const Graph<V, E>& graph, Args... args) {
  return resident_loop(graph.context(), graph.partitions(), fn<Body>, graph.shards(),
                       std::move(args)...);
}

/// One partition of a graph.
template <class V, class E>
using Built = std::pair<SharedShard<E>, Array<V>>;

template <class V, class E>
Graph<V, E> unpack(const Dataset<Built<V, E>>& built) {
  return Graph<V, E>(built.map([](const Built<V, E>& both) { return both.first; }),
                     built.map([](const Built<V, E>& both) { return both.second; }));
}

/// A shard with the ids and values of its vertices and mirrors.
template <class V, class E>
struct Scene {
  using Ends = std::pair<LocalId, LocalId>;

  static Rounds<Scene> of(Peer& peer, SharedShard<E> shard, Array<V> owned) {
    const Topology& topology = shard->topology;
    Names names = co_await local_names(peer, topology, topology.size());
    Array<V> values = co_await with_mirrors(peer, topology, std::move(owned));
    co_return Scene{std::move(shard), topology, std::move(names), std::move(values)};
  }

  [[nodiscard]] IdView name(LocalId v) const { return names.at(v, topology.vertices[v].id); }

  /// Both directions of a cable have the same ends, and so look the same to a function.
  [[nodiscard]] Ends ends(LocalId v, std::uint32_t edge) const {
    const LocalId to = shard->arcs[edge].to;
    return runs_back(topology, v, to) ? Ends(to, v) : Ends(v, to);
  }

  [[nodiscard]] TripletView<V, E> triplet(Ends ends, std::uint32_t edge) const {
    const Arc<E>& arc = shard->arcs[edge];
    const auto [from, to] = ends;
    return {arc.link, name(from), name(to), arc.value, values[from], values[to]};
  }
  [[nodiscard]] TripletView<V, E> triplet(LocalId v, std::uint32_t edge) const {
    return triplet(ends(v, edge), edge);
  }
  [[nodiscard]] EdgeView<E> edge(LocalId v, std::uint32_t position) const {
    const TripletView<V, E> all = triplet(v, position);
    return {all.link, all.from, all.to, all.value};
  }

  SharedShard<E> shard;
  const Topology& topology;
  Names names;
  Array<V> values;
};

template <class E>
Rounds<Scene<None, E>> scene_of_edges(Peer& peer, const SharedShard<E>& shard) {
  return Scene<None, E>::of(peer, shard, Array<None>(shard->topology.owned));
}

template <class E>
bool is_negative(const E& value) {
  if constexpr (std::is_signed_v<E>) return !(value >= 0);
  return false;
}

/// The same topology with `value(start, edge)` on each edge.
template <class E, class Old>
Rounds<SharedShard<E>> with_edge_values(Peer& peer, const Shard<Old>& old, auto value) {
  peer.require_memory(
      (old.arcs.size() * sizeof(Arc<E>)) + (old.topology.size() * sizeof(Topology::Vertex)),
      "the graph");
  Shard<E> shard{old.topology, Array<Arc<E>>(old.arcs.size())};
  std::uint64_t negative = 0;
  for_each_edge(old.topology, [&](LocalId v, std::uint32_t edge) {
    shard.arcs[edge] = {old.arcs[edge].to, old.arcs[edge].link, value(v, edge)};
    negative += is_negative(shard.arcs[edge].value) ? 1 : 0;
  });
  shard.topology.summary.negative_values = co_await peer.sum(negative) > 0;
  co_return std::make_shared<const Shard<E>>(std::move(shard));
}

/// `value(vertex, id)` for each owned vertex.
template <class W>
Rounds<Array<W>> map_owned(Peer& peer, const Topology& topology, auto value) {
  const Names names = co_await local_names(peer, topology, topology.owned);
  Array<W> mapped;
  mapped.reserve(topology.owned);
  for (LocalId v = 0; v < topology.owned; ++v)
    mapped.push_back(value(v, names.at(v, topology.vertices[v].id)));
  co_return std::move(mapped);
}

}  // namespace hibana::graph::operators
