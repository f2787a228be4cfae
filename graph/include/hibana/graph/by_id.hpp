#pragma once

// Collective calls that move vertex values between a graph's two layouts: by local id on the
// partition that owns a vertex, and by id on the partition that names it.

#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "hibana/graph/shard.hpp"
#include "hibana/loop/peer.hpp"

namespace hibana::graph {

/// Sends `value(i)` to the partition that names `id(i)`, for each `i` below `count`. Returns the
/// values of the ids from `names.first_rank()` on: the last one sent, or else `absent`.
template <class V>
Rounds<Array<V>> send_to_names(Peer& peer, const IdDirectory& names, std::size_t count, auto id,
                               auto value, V absent) {
  std::vector<std::size_t> sizes(peer.count());
  for (std::size_t i = 0; i < count; ++i) ++sizes[names.owner_of(id(i))];
  std::vector<std::pair<Array<VertexId>, Array<V>>> outgoing(peer.count());
  for (auto&& [message, size] : std::views::zip(outgoing, sizes)) {
    message.first.reserve(size);
    message.second.reserve(size);
  }
  for (std::size_t i = 0; i < count; ++i) {
    auto& [ids, values] = outgoing[names.owner_of(id(i))];
    ids.push_back(id(i));
    values.push_back(value(i));
  }
  auto inbox = co_await peer.exchange(std::move(outgoing));
  Array<V> ordered(names.own_count(), absent);
  for (auto& [ids, values] : inbox) {
    for (std::size_t i = 0; i < ids.size(); ++i)
      ordered[ids[i] - names.first_rank()] = std::move(values[i]);
  }
  co_return std::move(ordered);
}

/// From values by local id, the values of the ids from `topology.names.first_rank()` on.
template <class V>
Rounds<Array<V>> in_id_order(Peer& peer, const Topology& topology, const Array<V>& values) {
  return send_to_names(
      peer, topology.names, topology.owned,
      [&topology](std::size_t v) { return topology.vertices[v].id; },
      [&values](std::size_t v) { return values[v]; }, V{});
}

/// The inverse of `in_id_order`.
template <class V>
Rounds<Array<V>> in_local_order(Peer& peer, const Topology& topology, Array<V> ordered) {
  const IdDirectory& names = topology.names;
  const auto owned = std::span(topology.vertices).first(topology.owned);
  std::vector<Array<VertexId>> questions(peer.count());
  for (const auto& vertex : owned) questions[names.owner_of(vertex.id)].push_back(vertex.id);
  questions = co_await peer.exchange(std::move(questions));

  std::vector<Array<V>> answers(peer.count());
  for (auto&& [ids, answer] : std::views::zip(questions, answers)) {
    for (const VertexId id : ids) answer.push_back(std::move(ordered[id - names.first_rank()]));
  }
  answers = co_await peer.exchange(std::move(answers));

  Array<V> values;
  values.reserve(owned.size());
  std::vector<std::size_t> taken(peer.count());
  for (const auto& vertex : owned) {
    const auto from = names.owner_of(vertex.id);
    values.push_back(std::move(answers[from][taken[from]++]));
  }
  co_return std::move(values);
}

}  // namespace hibana::graph
