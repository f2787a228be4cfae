#pragma once

// Builds a graph from the shards of another partition count. Ids are ranked already.

#include <memory>
#include <utility>
#include <vector>

#include "hibana/graph/build.hpp"
#include "hibana/graph/by_id.hpp"
#include "hibana/graph/operators/scene.hpp"

namespace hibana::graph::operators {

/// Give it consecutive shards, and their values in the same order.
template <class V, class E>
class Rebuilder {
 public:
  void add_shard(const Shard<E>& shard) {
    vertices_.add(shard.topology);
    const auto id = [&](LocalId v) { return shard.topology.vertices[v].id; };
    for (LinkChunk<E>& chunk : detail::rows_of(shard, id)) rows_.push_back(std::move(chunk));
  }

  void add_values(Array<V> values) { move_onto(values_, std::move(values)); }

  Rounds<Built<V, E>> finish(Peer& peer) {
    IdDirectory names = co_await vertices_.deal(peer);
    // Each direction of a cable is a row of its own, so a vertex's edges keep their order.
    Shard<E> shard =
        co_await detail::lay_out(peer, std::move(rows_), names.total(), 0, Direction::directed);
    Topology& topology = shard.topology;
    topology.names = std::move(names);
    const bool negative = topology.summary.negative_values;
    topology.summary = co_await summary_of(peer, Wiring(shard), vertices_.summary.direction);
    topology.summary.negative_values = negative;

    Array<V> values(topology.owned);
    if constexpr (!std::is_empty_v<V>) {
      auto ordered = co_await send_to_names(
          peer, topology.names, values_.size(), [&](std::size_t i) { return vertices_.owned[i]; },
          [&](std::size_t i) -> V { return std::move(values_[i]); }, V{});
      values = co_await in_local_order(peer, topology, std::move(ordered));
    }
    co_return Built<V, E>(std::make_shared<const Shard<E>>(std::move(shard)), std::move(values));
  }

 private:
  OldVertices vertices_;
  std::vector<LinkChunk<E>> rows_;
  Array<V> values_;
};

}  // namespace hibana::graph::operators
