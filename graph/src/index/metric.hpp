#pragma once

// The part of an index that costs and closures decide.

#include <algorithm>
#include <variant>

#include "index/hierarchy.hpp"
#include "index/kernels.hpp"

namespace hibana::graph::cch {

/// Whether a weight is that of the way up to an ancestor, or down from it.
enum class Way : std::uint8_t { up, down };

template <class W>
struct Weights {
  using Weight = W;

  /// For each shortcut, the cheapest route between its ends through lower nodes. `down` is empty if
  /// it would equal `up`.
  Array<W> up;
  Array<W> down;
  /// For each labelled node, the cheapest chain of shortcuts to each ancestor, by depth. Both may
  /// be empty.
  Array<W> up_labels;
  Array<W> down_labels;

  [[nodiscard]] bool is_own(Way way) const { return way == Way::up || !down.empty(); }
  auto& shortcuts(this auto& self, Way way) {
    return way == Way::down && self.is_own(way) ? self.down : self.up;
  }
  auto& labels(this auto& self, Way way) {
    return way == Way::down && self.is_own(way) ? self.down_labels : self.up_labels;
  }
  [[nodiscard]] bool has_label(const Node& node) const {
    return node.label != no_label && !up_labels.empty();
  }
  auto* label(this auto& self, Way way, const Node& node) {
    return self.labels(way).data() + (std::size_t{node.label} * label_block);
  }
};

struct Metric {
  /// 32 bits wherever every route fits them.
  std::variant<Weights<std::uint32_t>, Weights<std::uint64_t>> weights;
  /// Empty, or by vertex: an arc weighs its cost plus its start's potential less its end's.
  Array<Cost> potentials;

  [[nodiscard]] Cost potential(VertexId vertex) const {
    return potentials.empty() ? 0 : potentials[vertex];
  }
  template <class Weight>
  [[nodiscard]] Cost cost(Weight weight, VertexId start, VertexId end) const {
    // No route weighs the second of these, and a stored weight that does must not overflow.
    if (weight >= std::min<std::uint64_t>(no_weight<Weight>, 4 * cost_bound)) return unreachable;
    return static_cast<Cost>(weight) - potential(start) + potential(end);
  }
};

struct IndexData {
  Atlas atlas;
  std::shared_ptr<const Hierarchy> hierarchy;
  Metric metric;

  /// Throws `InputError` unless the atlas has the vertex.
  void check(VertexId vertex) const;
  /// The cost from a vertex to itself, which for a zone is not that between its nodes.
  [[nodiscard]] Cost cost_of_staying(VertexId vertex) const {
    return atlas.closed_vertices[vertex] != 0 ? unreachable : 0;
  }
};

/// With labels. Throws `InputError` for a negative cycle, or an open link with no shortcut.
[[nodiscard]] Metric weigh(const Hierarchy& hierarchy, const Atlas& atlas);

void add_labels(const Hierarchy& hierarchy, Metric& metric);

}  // namespace hibana::graph::cch
