#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "hibana/graph/operators/scene.hpp"

namespace hibana::graph::operators {

template <class M>
void merge_into(std::optional<M>& total, std::type_identity_t<M> message, const auto& merge) {
  if (total) {
    *total = merge(std::move(*total), std::move(message));
  } else {
    total.emplace(std::move(message));
  }
}

/// Unless the edge is a cable's second direction, merges its message for `v` into the totals, and
/// calls `post(vertex or mirror, message)` with that for its end.
template <class M, class V, class E>
void send_along(const Scene<V, E>& scene, LocalId v, std::uint32_t edge, const auto& send,
                const auto& merge, Array<std::optional<M>>& totals, auto post) {
  const LocalId to = scene.shard->arcs[edge].to;
  if (runs_back(scene.topology, v, to)) return;
  auto messages = call(send, scene.triplet({v, to}, edge));
  if (messages.to_start) merge_into(totals[v], std::move(*messages.to_start), merge);
  if (messages.to_end) post(to, std::move(*messages.to_end));
}

template <class M, class V, class E, class Send, class Merge>
Rounds<Array<std::optional<M>>> merge_in_any_order(Peer& peer, const Input<SharedShard<E>>& shards,
                                                   const Input<Array<V>>& values, const Send& send,
                                                   const Merge& merge) {
  const auto scene = co_await Scene<V, E>::of(peer, *shards.single(), *values.single());
  Array<std::optional<M>> totals(scene.topology.size());
  for_each_edge(scene.topology, [&](LocalId v, std::uint32_t edge) {
    send_along(scene, v, edge, send, merge, totals,
               [&](LocalId to, M message) { merge_into(totals[to], std::move(message), merge); });
  });
  co_return co_await add_mirrors(peer, scene.topology, std::move(totals),
                                 [&](std::optional<M>& total, std::optional<M> more) {
                                   if (more) merge_into(total, std::move(*more), merge);
                                 });
}

/// Each partition posts in the order of its vertices' ids, so the receiver need only interleave.
template <class M, class V, class E, class Send, class Merge>
Rounds<Array<std::optional<M>>> merge_in_fixed_order(Peer& peer,
                                                     const Input<SharedShard<E>>& shards,
                                                     const Input<Array<V>>& values,
                                                     const Send& send, const Merge& merge) {
  const auto scene = co_await Scene<V, E>::of(peer, *shards.single(), *values.single());
  const Topology& topology = scene.topology;
  const std::size_t most = scene.shard->arcs.size();
  peer.require_memory(most * (sizeof(Address) + sizeof(M)), "the messages");
  Array<std::optional<M>> totals(topology.owned);
  auto addresses = outboxes<Address>(peer, most);
  auto contents = outboxes<M>(peer, most);
  std::vector<std::uint32_t> edges;
  for (const LocalId v : owned_by_id(topology)) {
    edges_by_link(Wiring(*scene.shard), v, edges);
    for (const std::uint32_t edge : edges) {
      send_along(scene, v, edge, send, merge, totals, [&](LocalId to, M message) {
        const Home home(topology, to);
        addresses[home.partition].push_back({topology.vertices[v].id, home.vertex});
        contents[home.partition].push_back(std::move(message));
      });
    }
  }
  addresses = co_await peer.exchange(std::move(addresses));
  contents = co_await peer.exchange(std::move(contents));
  interleave(addresses, [&](std::size_t sender, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i)
      merge_into(totals[addresses[sender][i].to], std::move(contents[sender][i]), merge);
  });
  co_return std::move(totals);
}

template <class V, class E>
struct Messaging {
  /// Each link, once, returns the `EdgeMessages<M>` for its ends from `send(triplet, args...)`.
  /// Each vertex's new value is a `std::optional<M>`: its messages folded by `merge(a, b)`, which
  /// must be associative and commutative unless the order is `fixed`.
  template <MergeOrder Order = MergeOrder::automatic, class Send, class Merge, class... Args>
  [[nodiscard]] auto aggregate_messages(this const Graph<V, E>& self, Send send, Merge merge,
                                        Args... args) {
    using Bound = std::tuple<Send, Args...>;
    using M = CallResult<Bound, TripletView<V, E>>::value_type;
    constexpr bool any_order = Order == MergeOrder::automatic
                                   ? std::has_unique_object_representations_v<M>
                                   : Order == MergeOrder::any;
    Bound function = bound(send, std::move(args)...);
    if constexpr (any_order) {
      return Graph<std::optional<M>, E>(self.shards(),
                                        over_shards<merge_in_any_order<M, V, E, Bound, Merge>>(
                                            self, self.values(), std::move(function), merge));
    } else {
      return Graph<std::optional<M>, E>(self.shards(),
                                        over_shards<merge_in_fixed_order<M, V, E, Bound, Merge>>(
                                            self, self.values(), std::move(function), merge));
    }
  }
};

}  // namespace hibana::graph::operators
