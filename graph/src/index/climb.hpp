#pragma once

#include <algorithm>

#include "index/kernels.hpp"
#include "index/metric.hpp"

namespace hibana::graph::cch {

/// Room for a weight for each depth.
template <class W>
Array<W> climbing_row(const Hierarchy& hierarchy) {
  return Array<W>(pad_label(hierarchy.summary.height));
}

/// Puts into `row`, by depth, the weight between a node and each of its `wanted` highest ancestors.
/// It follows shortcuts until the nodes have labels, and reads the rest from those.
template <class W>
void climb(const Hierarchy& hierarchy, const Weights<W>& weights, Way way, NodeId origin,
           std::uint32_t wanted, W* row) {
  const W* shortcuts = weights.shortcuts(way).data();
  const std::uint32_t* depths = hierarchy.depths.data();
  const auto read_label = [&](const Node& node, W offset) {
    relax(row, weights.label(way, node), offset, pad_label(std::min(wanted, node.depth + 1)));
  };

  const Node* node = &hierarchy.nodes[origin];
  std::fill_n(row, pad_label(node->depth + 1), no_weight<W>);
  row[node->depth] = 0;
  if (weights.has_label(*node)) return read_label(*node, 0);
  for (;; node = &hierarchy.nodes[node->parent]) {
    if (const W here = row[node->depth]; here != no_weight<W>) {
      for (std::uint32_t arc = node->first, end = node->end; arc < end; ++arc) {
        row[depths[arc]] = std::min<W>(row[depths[arc]], here + shortcuts[arc]);
      }
    }
    if (node->parent == no_node) return;
    if (weights.has_label(hierarchy.nodes[node->parent])) break;
  }
  // Every labelled node that was reached is a head of the last one without a label.
  for (std::uint32_t arc = node->first; arc < node->end; ++arc) {
    read_label(hierarchy.nodes[hierarchy.heads[arc]], row[depths[arc]]);
  }
}

}  // namespace hibana::graph::cch
