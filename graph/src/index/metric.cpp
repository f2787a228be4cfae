// Customisation. From the bottom up, a shortcut takes the cheapest way through a lower neighbour of
// both its ends. Then from the top down, a label is the best of those of its node's heads.

#include "index/metric.hpp"

#include <algorithm>

#include "hibana/errors.hpp"
#include "hibana/graph/routes/vertex_lists.hpp"
#include "index/kernels.hpp"
#include "routes/potentials.hpp"

namespace hibana::graph::cch {
namespace {

constexpr std::array ways{Way::up, Way::down};
/// A route is two climbs and two labels, so it fits 31 bits if each is under this.
constexpr std::uint32_t narrow_bound = 1U << 29U;

std::uint32_t find_shortcut(const Hierarchy& hierarchy, NodeId low, NodeId high) {
  const NodeId* first = hierarchy.heads.data() + hierarchy.starts[low];
  // Most links join a node to one of its nearest ancestors.
  for (const NodeId* at = hierarchy.heads.data() + hierarchy.starts[low + 1]; at-- != first;) {
    if (*at == high) return at - hierarchy.heads.data();
  }
  return no_arc;
}

template <class W>
Weights<W> weigh_links(const Hierarchy& hierarchy, const Atlas& atlas, const Metric& metric) {
  Weights<W> weights;
  weights.up.assign(hierarchy.heads.size(), no_weight<W>);
  weights.down.assign(hierarchy.heads.size(), no_weight<W>);
  for (VertexId vertex = 0; vertex < atlas.vertex_count(); ++vertex) {
    const NodeId from = hierarchy.departures[vertex];
    for (const auto& [end, arc, cost] : atlas.out[vertex]) {
      if (end == vertex) continue;
      const NodeId to = hierarchy.arrivals[end];
      const auto shortcut = find_shortcut(hierarchy, std::max(from, to), std::min(from, to));
      if (shortcut == no_arc) {
        throw InputError(atlas.source + ": the index was built with no link from " +
                         atlas.name(vertex).str() + " to " + atlas.name(end).str() +
                         "; build a new one");
      }
      // One that is too large for `W` must not pass for no route.
      const Cost reduced = cost + metric.potential(vertex) - metric.potential(end);
      W& weight = (from > to ? weights.up : weights.down)[shortcut];
      weight = std::min<Cost>({static_cast<Cost>(weight), reduced, no_weight<W> - 1});
    }
  }
  if (weights.up == weights.down) release(weights.down);
  return weights;
}

/// A lower node's shortcut to the node at hand, and the first of those that lead higher.
struct Lower {
  std::uint32_t first;
  std::uint32_t arc;
};

/// `row` has `no_weight` for each depth, before and after.
template <class W>
void pull_triangles(const Hierarchy& hierarchy, const Node& node, std::span<const Lower> below,
                    W* onward, const W* toward, W* row) {
  const std::uint32_t* depths = hierarchy.depths.data();
  for (const auto [first, arc] : below) {
    const W offset = toward[arc];
    if (offset == no_weight<W>) continue;
    if (arc - first == node.end - node.first && arc - first >= label_block) {
      relax(onward + node.first, onward + first, offset, arc - first);  // They have the same heads.
      continue;
    }
    for (std::uint32_t at = first; at < arc; ++at) {
      row[depths[at]] = std::min<W>(row[depths[at]], onward[at] + offset);
    }
  }
  for (std::uint32_t at = node.first; at < node.end; ++at) {
    onward[at] = std::min(onward[at], std::exchange(row[depths[at]], no_weight<W>));
  }
}

/// Each node waits at the depth of its next head, as in a left-looking Cholesky factorisation.
template <class W>
void weigh_triangles(const Hierarchy& hierarchy, Weights<W>& weights) {
  std::vector<std::vector<Lower>> waiting(hierarchy.summary.height);
  std::vector<W> row(hierarchy.summary.height, no_weight<W>);
  const auto pass_on = [&](std::uint32_t first, std::uint32_t end) {
    if (end - first >= 2) waiting[hierarchy.depths[end - 1]].push_back({first, end - 1});
  };
  W* up = weights.shortcuts(Way::up).data();
  W* down = weights.shortcuts(Way::down).data();
  for (NodeId id = hierarchy.nodes.size(); id-- > 0;) {
    const Node& node = hierarchy.nodes[id];
    if (std::vector<Lower>& below = waiting[node.depth]; !below.empty()) {
      pull_triangles(hierarchy, node, below, up, down, row.data());
      if (up != down) pull_triangles(hierarchy, node, below, down, up, row.data());
      for (const auto [first, arc] : below) pass_on(first, arc);
      below.clear();
    }
    pass_on(node.first, node.end);
  }
}

template <class W>
void fill_labels(const Hierarchy& hierarchy, Weights<W>& weights) {
  for (const Way way : ways) {
    if (!weights.is_own(way)) continue;
    weights.labels(way).resize(std::size_t{hierarchy.label_blocks} * label_block);
    const auto label = [&](const Node& node) { return weights.label(way, node); };
    for (const Node& node : hierarchy.nodes) {
      if (node.label == no_label) continue;
      std::fill_n(label(node), pad_label(node.depth + 1), no_weight<W>);
      label(node)[node.depth] = 0;
      for (std::uint32_t arc = node.end; arc-- > node.first;) {
        const Node& head = hierarchy.nodes[hierarchy.heads[arc]];
        // A head that a nearer one reaches as cheaply has nothing to add.
        const W weight = weights.shortcuts(way)[arc];
        if (weight < label(node)[head.depth]) {
          relax(label(node), label(head), weight, pad_label(head.depth + 1));
        }
      }
    }
  }
}

/// The first sum to pass the bound is still stored exactly, so it is enough to look afterwards.
bool fits(const Hierarchy& hierarchy, const Weights<std::uint32_t>& weights, Way way) {
  const auto finite = [](std::uint32_t weight) {
    return weight == no_weight<std::uint32_t> ? 0 : weight;
  };
  const Array<std::uint32_t>& shortcuts = weights.shortcuts(way);
  std::uint32_t bits = 0;
  for (const std::uint32_t weight : shortcuts) bits |= finite(weight);
  for (const std::uint32_t weight : weights.labels(way)) bits |= finite(weight);
  std::vector<std::uint32_t> dearest_climbs(hierarchy.summary.height);
  for (const Node& node : hierarchy.nodes) {
    std::uint32_t dearest = 0;
    for (std::uint32_t arc = node.first; arc < node.end && node.label == no_label; ++arc) {
      dearest = std::max(dearest, finite(shortcuts[arc]) + dearest_climbs[hierarchy.depths[arc]]);
    }
    bits |= dearest_climbs[node.depth] = dearest;
  }
  return bits < narrow_bound;
}

template <class W>
const Weights<W>& weigh_in(const Hierarchy& hierarchy, const Atlas& atlas, Metric& metric) {
  auto& weights = metric.weights.emplace<Weights<W>>(weigh_links<W>(hierarchy, atlas, metric));
  weigh_triangles(hierarchy, weights);
  fill_labels(hierarchy, weights);
  return weights;
}

}  // namespace

Metric weigh(const Hierarchy& hierarchy, const Atlas& atlas) {
  Metric metric;
  if (atlas.has_negative_costs) {
    metric.potentials.assign_range(find_potentials(atlas, all_vertices(atlas)).values);
  }
  const auto& narrow = weigh_in<std::uint32_t>(hierarchy, atlas, metric);
  const auto is_sound = [&](Way way) {
    return !narrow.is_own(way) || fits(hierarchy, narrow, way);
  };
  if (!std::ranges::all_of(ways, is_sound)) weigh_in<std::uint64_t>(hierarchy, atlas, metric);
  return metric;
}

void add_labels(const Hierarchy& hierarchy, Metric& metric) {
  std::visit([&](auto& weights) { fill_labels(hierarchy, weights); }, metric.weights);
}

}  // namespace hibana::graph::cch
