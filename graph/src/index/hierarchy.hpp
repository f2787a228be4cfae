#pragma once

// The part of an index that no cost affects.

#include "hibana/graph/index.hpp"
#include "index/topology.hpp"

namespace hibana::graph::cch {

/// Labels are padded to a multiple of this many weights.
inline constexpr std::uint32_t label_block = 16;
inline constexpr std::uint32_t no_label = std::numeric_limits<std::uint32_t>::max();

constexpr std::uint32_t pad_label(std::uint32_t length) {
  return (length + label_block - 1) / label_block * label_block;
}

/// A node of the elimination tree. Nodes are numbered in preorder, the largest child first.
struct Node {
  std::uint32_t first;  ///< Its shortcuts, which lead to ancestors, the highest first.
  std::uint32_t end;
  std::uint32_t depth;
  NodeId size;  ///< Of its subtree.
  NodeId parent;
  NodeId top;  ///< The highest node that it is reached from by first children alone.
  NodeId above_top;
  std::uint32_t label;  ///< In blocks. Only the top of the tree has labels.
};

struct Hierarchy {
  /// For each vertex, the node at which its routes start and that at which they end.
  Array<NodeId> departures;
  Array<NodeId> arrivals;
  Array<std::uint32_t> starts;  ///< Of each node's shortcuts, and the end of the last.
  Array<NodeId> heads;

  // `describe_tree` finds the rest from those.
  Array<Node> nodes;
  /// Of each head. Among a node's ancestors a depth names one, so searches need only tiny arrays.
  Array<std::uint32_t> depths;
  std::uint32_t label_blocks = 0;
  IndexSummary summary;

  /// How many ancestors two nodes share, counting themselves.
  [[nodiscard]] std::uint32_t shared_depths(NodeId one, NodeId other) const;
};

/// Throws `InputError` for a network with no small separators.
[[nodiscard]] Hierarchy contract(const Atlas& atlas, const IndexOptions& options);

/// False if the shortcuts are not those of a forest in preorder.
[[nodiscard]] bool describe_tree(Hierarchy& hierarchy);

}  // namespace hibana::graph::cch
