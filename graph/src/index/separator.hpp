#pragma once

#include <optional>

#include "index/topology.hpp"

namespace hibana::graph::cch {

/// A number for each node that grows from one side of a graph to the other.
using Axis = std::vector<std::int32_t>;

struct Separator {
  std::vector<NodeId> nodes;
  NodeId lesser_side = 0;  ///< The size of the smaller part that it leaves.

  /// Whether it takes fewer nodes for each that it cuts off.
  [[nodiscard]] bool beats(const Separator& other) const {
    return nodes.size() * (other.lesser_side + 1UZ) < other.nodes.size() * (lesser_side + 1UZ);
  }
};

/// 1, 2 or 4 axes across a connected graph whose last node is far from its first.
[[nodiscard]] std::vector<Axis> find_axes(const Topology& graph, int count);

/// The fewest nodes that part the two ends of an axis, unless they are more than `most`.
[[nodiscard]] std::optional<Separator> separate(const Topology& graph, const Axis& axis,
                                                std::uint32_t most);

}  // namespace hibana::graph::cch
