#include "index/hierarchy.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace hibana::graph::cch {
namespace {

/// Labels the largest subtrees' roots, as far as memory and time in proportion to the shortcuts go.
void place_labels(Hierarchy& hierarchy) {
  constexpr int least_bits = 6;  // A smaller subtree is climbed as fast as labels are read.
  constexpr std::uint64_t weights_per_shortcut = 4;
  constexpr std::uint64_t additions_per_shortcut = 256;
  std::array<std::uint64_t, 33> weights{};
  std::array<std::uint64_t, 33> additions{};
  for (const Node& node : hierarchy.nodes) {
    weights[std::bit_width(node.size)] += pad_label(node.depth + 1);
    additions[std::bit_width(node.size)] += std::uint64_t{node.depth} * (node.end - node.first);
  }
  const std::uint64_t shortcuts = hierarchy.heads.size();
  int bits = 32;
  for (; bits >= least_bits && weights[bits] <= weights_per_shortcut * shortcuts &&
         additions[bits] <= additions_per_shortcut * shortcuts;
       --bits) {
    weights[bits - 1] += weights[bits];
    additions[bits - 1] += additions[bits];
  }
  for (Node& node : hierarchy.nodes) {
    if (std::bit_width(node.size) <= bits) continue;
    node.label = hierarchy.label_blocks;
    hierarchy.label_blocks += pad_label(node.depth + 1) / label_block;
  }
}

}  // namespace

std::uint32_t Hierarchy::shared_depths(NodeId one, NodeId other) const {
  while (nodes[one].top != nodes[other].top) {
    NodeId& lower = nodes[one].top > nodes[other].top ? one : other;
    lower = nodes[lower].above_top;
    if (lower == no_node) return 0;
  }
  return nodes[std::min(one, other)].depth + 1;
}

bool describe_tree(Hierarchy& hierarchy) {
  auto& [departures, arrivals, starts, heads, nodes, depths, label_blocks, summary] = hierarchy;
  if (starts.empty() || starts.back() != heads.size() || !std::ranges::is_sorted(starts)) {
    return false;
  }
  nodes.resize(starts.size() - 1);
  depths.resize(heads.size());
  summary.shortcuts = heads.size();
  std::vector<NodeId> ancestors;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    Node node{starts[id], starts[id + 1], 0, 1, no_node, id, no_node, no_label};
    for (std::uint32_t arc = node.first; arc < node.end; ++arc) {
      if (heads[arc] >= id) return false;
      const std::uint32_t depth = depths[arc] = nodes[heads[arc]].depth;
      if (depth < node.depth || depth >= ancestors.size() || ancestors[depth] != heads[arc]) {
        return false;
      }
      node.depth = depth + 1;
      node.parent = node.above_top = heads[arc];
    }
    if (node.depth > 0 && node.parent + 1 == id) {
      node.top = nodes[node.parent].top;
      node.above_top = nodes[node.parent].above_top;
    }
    nodes[id] = node;
    ancestors.resize(node.depth);
    ancestors.push_back(id);
    summary.width = std::max(summary.width, node.end - node.first);
    summary.height = std::max(summary.height, node.depth + 1);
  }
  for (NodeId id = nodes.size(); id-- > 0;) {
    if (nodes[id].depth > 0) nodes[nodes[id].parent].size += nodes[id].size;
  }
  place_labels(hierarchy);
  return true;
}

}  // namespace hibana::graph::cch
