#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace hibana::graph::cch {

/// A vertex of the index. A zone is two: one that routes leave and one that they enter.
using NodeId = std::uint32_t;
inline constexpr NodeId no_node = std::numeric_limits<NodeId>::max();

/// An undirected graph with no loops or parallel edges, built a node at a time.
struct Topology {
  std::vector<std::uint32_t> starts = {0};
  std::vector<NodeId> neighbours;

  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(starts.size() - 1); }
  [[nodiscard]] std::span<const NodeId> operator[](NodeId node) const {
    return {neighbours.data() + starts[node], neighbours.data() + starts[node + 1]};
  }
  void end_node() { starts.push_back(static_cast<std::uint32_t>(neighbours.size())); }
};

}  // namespace hibana::graph::cch
