// Weak components by union-find. Each partition joins what its own edges join, in one pass. The
// pieces that meet at a mirror are then joined too, up a tree of partitions. Unlike flooding with
// labels, this needs no reverse edges, and a long chain takes no more rounds than a star.

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>
#include <ranges>

#include "hibana/graph/components.hpp"

namespace hibana::graph::detail {
namespace {

/// Disjoint sets of the numbers from 0. A set's root is its least number.
struct Forest {
  explicit Forest(std::size_t size) : parents(size) { std::ranges::iota(parents, 0U); }

  std::uint32_t root(std::uint32_t v) {
    while (parents[v] != v) v = parents[v] = parents[parents[v]];
    return v;
  }
  /// Joins two roots, and returns the one that remains.
  std::uint32_t join(std::uint32_t a, std::uint32_t b) {
    return parents[std::max(a, b)] = std::min(a, b);
  }

  Array<std::uint32_t> parents;
};

/// Hubs are numbered first, so most edges start at a vertex already known to be joined to vertex 0.
/// Such an edge only marks its end as joined too, which takes no search and no branch.
Forest join_edges(const Topology& topology, const Targets targets) {
  constexpr std::uint32_t lead = 256;
  Forest forest(topology.size());
  Array<std::uint8_t> marks(topology.size(), 0);
  std::uint8_t* const marked = marks.data();
  for (LocalId v = 0; v < topology.owned; ++v) {
    if (v == 0 || marked[v] != 0) {
      for (const std::size_t edge : topology.edges(v)) {
        targets.prefetch(edge + lead);
        marked[targets[edge]] = 1;
      }
      continue;
    }
    LocalId root = forest.root(v);
    for (const std::size_t edge : topology.edges(v)) {
      root = forest.join(root, forest.root(targets[edge]));
    }
  }
  for (LocalId v = 0; v < marks.size(); ++v) {
    if (marked[v] != 0) forest.join(0, forest.root(v));
  }
  return forest;
}

/// For each vertex and mirror, the least id in its set.
Array<VertexId> least_ids(const Topology& topology, Forest forest) {
  Array<LocalId>& roots = forest.parents;
  Array<VertexId> least(roots.size(), no_vertex);
  for (LocalId v = 0; v < roots.size(); ++v) {
    roots[v] = roots[roots[v]];  // A parent comes before its child.
    least[roots[v]] = std::min(least[roots[v]], topology.vertices[v].id);
  }
  for (LocalId v = 0; v < roots.size(); ++v) least[v] = least[roots[v]];
  return least;
}

/// Says that two ids lie in one component.
using Bond = std::array<std::uint32_t, 2>;

/// Compares each mirror's label with its owner's.
Rounds<Array<Bond>> bonds_at_mirrors(Peer& peer, const Topology& topology,
                                     const Array<VertexId>& labels) {
  std::vector<Array<Bond>> outgoing;
  for (const auto [start, end] : topology.mirror_starts | std::views::pairwise) {
    Array<Bond>& mirrors = outgoing.emplace_back(end - start);
    for (LocalId v = start; v < end; ++v) mirrors[v - start] = {topology.home_of(v), labels[v]};
  }
  const auto arrived = co_await peer.exchange(std::move(outgoing));
  Array<Bond> bonds;
  for (const auto [home, theirs] : arrived | std::views::join) {
    const Bond bond{labels[home], theirs};
    if (bond[0] != bond[1] && (bonds.empty() || bonds.back() != bond)) bonds.push_back(bond);
  }
  co_return std::move(bonds);
}

/// Each id that the bonds mention, with the least that they connect it to, if that is another.
Array<Bond> simplify(const std::vector<Array<Bond>>& parts) {
  boost::unordered_flat_map<VertexId, std::uint32_t> numbers;
  Array<VertexId> least;  // By root.
  Forest forest(0);
  const auto root_of = [&](VertexId id) {
    const auto [entry, added] = numbers.try_emplace(id, least.size());
    if (added) {
      least.push_back(id);
      forest.parents.push_back(entry->second);
    }
    return forest.root(entry->second);
  };
  for (const auto [one, other] : parts | std::views::join) {
    const std::uint32_t a = root_of(one);
    const std::uint32_t b = root_of(other);
    least[forest.join(a, b)] = std::min(least[a], least[b]);
  }
  Array<Bond> simple;
  for (const auto [id, number] : numbers) {
    if (const VertexId first = least[forest.root(number)]; first != id)
      simple.push_back({id, first});
  }
  return simple;
}

/// Partition 0 gets the whole graph's bonds, simplified: fewer than there are vertices.
Rounds<Array<Bond>> merge_bonds(Peer& peer, Array<Bond> bonds) {
  constexpr int fan_in = 8;
  for (int span = 1; span < peer.count(); span *= fan_in) {
    std::vector<Array<Bond>> outgoing(peer.count());
    outgoing[peer.index() - peer.index() % (span * fan_in)] = std::move(bonds);
    bonds = simplify(co_await peer.exchange(std::move(outgoing)));
  }
  co_return std::move(bonds);
}

}  // namespace

Rounds<Array<VertexId>> find_components(Peer& peer, const Topology& topology, Targets targets) {
  Array<VertexId> labels = least_ids(topology, join_edges(topology, targets));
  Array<Bond> bonds = co_await bonds_at_mirrors(peer, topology, labels);
  bonds = co_await merge_bonds(peer, std::move(bonds));
  const auto merged = co_await peer.all_gather(std::move(bonds));

  // Of the labels that changed, only those in use here are worth a place in the table.
  labels.resize(topology.owned);
  std::vector<bool> used(topology.summary.vertices);
  for (const VertexId label : labels) used[label] = true;
  boost::unordered_flat_map<VertexId, VertexId> firsts;
  for (const auto [label, first] : *merged[0]) {
    if (used[label]) firsts.emplace(label, first);
  }
  for (VertexId& label : labels) {
    if (const auto found = firsts.find(label); found != firsts.end()) label = found->second;
  }
  co_return std::move(labels);
}

}  // namespace hibana::graph::detail
