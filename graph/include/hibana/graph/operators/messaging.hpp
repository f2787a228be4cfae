#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "hibana/graph/operators/scene.hpp"

namespace hibana::graph::operators {

/// Calls `post(vertex or mirror, link, message)` for each message of each link.
template <class V, class E>
void post_messages(const Scene<V, E>& scene, const auto& send, auto post) {
  for_each_edge(scene.topology, [&](LocalId v, std::uint32_t edge) {
    const Arc<E>& arc = scene.shard->arcs[edge];
    if (runs_back(scene.topology, v, arc.to)) return;
    auto messages = call(send, scene.triplet({v, arc.to}, edge));
    if (messages.to_start) post(v, arc.link, std::move(*messages.to_start));
    if (messages.to_end) post(arc.to, arc.link, std::move(*messages.to_end));
  });
}

template <class M>
void merge_into(std::optional<M>& total, std::type_identity_t<M> message, const auto& merge) {
  if (total) {
    *total = merge(std::move(*total), std::move(message));
  } else {
    total.emplace(std::move(message));
  }
}

template <class M, class V, class E, class Send, class Merge>
Rounds<Array<std::optional<M>>> merge_in_any_order(Peer& peer, const Input<SharedShard<E>>& shards,
                                                   const Input<Array<V>>& values, const Send& send,
                                                   const Merge& merge) {
  const auto scene = co_await Scene<V, E>::of(peer, *shards.single(), *values.single());
  Array<std::optional<M>> totals(scene.topology.size());
  post_messages(scene, send, [&](LocalId v, LinkId /*link*/, M message) {
    merge_into(totals[v], std::move(message), merge);
  });
  co_return co_await add_mirrors(peer, scene.topology, std::move(totals),
                                 [&](std::optional<M>& total, std::optional<M> more) {
                                   if (more) merge_into(total, std::move(*more), merge);
                                 });
}

template <class M, class V, class E, class Send, class Merge>
Rounds<Array<std::optional<M>>> merge_by_link(Peer& peer, const Input<SharedShard<E>>& shards,
                                              const Input<Array<V>>& values, const Send& send,
                                              const Merge& merge) {
  const auto scene = co_await Scene<V, E>::of(peer, *shards.single(), *values.single());
  auto letters = outboxes<EdgeEnds>(peer, scene.shard->arcs.size());
  auto contents = outboxes<M>(peer, scene.shard->arcs.size());
  post_messages(scene, send, [&](LocalId v, LinkId link, M message) {
    const Home home(scene.topology, v);
    letters[home.partition].push_back({.from = home.vertex, .to = 0, .link = link});
    contents[home.partition].push_back(std::move(message));
  });
  Array<M> messages = joined(co_await peer.exchange(std::move(contents)));
  letters = co_await peer.exchange(std::move(letters));
  const SortedLetters sorted = sort_letters(peer, scene.topology.owned, std::move(letters));

  Array<std::optional<M>> totals(scene.topology.owned);
  for (LocalId v = 0; v < scene.topology.owned; ++v) {
    for (std::uint32_t i = sorted.starts[v]; i < sorted.starts[v + 1]; ++i)
      merge_into(totals[v], std::move(messages[sorted.arcs[i].value]), merge);
  }
  co_return std::move(totals);
}

template <class V, class E>
struct Messaging {
  /// Each link, once, returns the `EdgeMessages<M>` for its ends from `send(triplet, args...)`.
  /// Each vertex's new value is a `std::optional<M>`: its messages folded by `merge(a, b)`, which
  /// must be associative and commutative unless the order is `by_link`.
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
                                        over_shards<merge_by_link<M, V, E, Bound, Merge>>(
                                            self, self.values(), std::move(function), merge));
    }
  }
};

}  // namespace hibana::graph::operators
