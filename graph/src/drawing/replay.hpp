#pragma once

#include <limits>
#include <variant>
#include <vector>

#include "drawing/picture.hpp"
#include "hibana/graph/network.hpp"

namespace hibana::graph::drawing {

/// With it, a loop is compiled once for all types of cost.
using AnyShard = std::variant<SharedShard<None>, SharedShard<std::uint32_t>,
                              SharedShard<std::int64_t>, SharedShard<double>>;

[[nodiscard]] Dataset<AnyShard> shards_of(const Network::AnyGraph& graph);
[[nodiscard]] const Topology& topology_of(const AnyShard& shard);

struct Question {
  std::vector<VertexId> origins;
  std::size_t dots = 0;
  /// Edge values are costs times this.
  double unit = 1;
  double limit = std::numeric_limits<double>::infinity();
};

/// Runs Bellman-Ford in Pregel's supersteps, and records it. `dots` are by local id.
[[nodiscard]] Replay record_search(const Dataset<AnyShard>& shards,
                                   const Dataset<Array<DotId>>& dots, Question question);
/// The same with `dots` by `VertexId`.
[[nodiscard]] Replay record_search(const Dataset<AnyShard>& shards, Array<DotId> dots,
                                   Question question);

}  // namespace hibana::graph::drawing
