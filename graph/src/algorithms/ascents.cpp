#include "algorithms/ascents.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <utility>

namespace hibana::graph::detail {
namespace {

/// A count, a rank in the `LocalIndex`, and two bits for the directions in which an edge runs.
using Key = std::uint64_t;
constexpr Key outward = 1;
constexpr Key inward = 2;
constexpr Key mutual = outward | inward;

Array<Key> keys_of(const Array<std::uint32_t>& counts, const LocalIndex& index) {
  Array<Key> keys(counts.size());
  for (LocalId v = 0; v < keys.size(); ++v) {
    keys[v] = std::min<Key>(counts[v], (1U << 30U) - 1) << 34U | Key{index.rank_of(v)} << 2U;
  }
  return keys;
}

/// A set of vertices, which may seem to hold others too.
using Sketch = std::uint64_t;
constexpr Sketch everything = ~Sketch{0};

/// By local id, each vertex's neighbours.
Array<Sketch> sketch_neighbours(operators::Wiring graph) {
  constexpr std::uint32_t most_edges = 24;
  const Topology& topology = graph.topology;
  Array<Sketch> sketches(topology.size(), everything);
  for (LocalId v = 0; v < topology.owned; ++v) {
    if (topology.degree(v) > most_edges) continue;
    Sketch sketch = 0;
#pragma GCC novector
    for (const std::uint32_t edge : topology.edges(v)) sketch |= Sketch{1} << graph.to(edge) % 64;
    sketches[v] = sketch;
  }
  return sketches;
}

}  // namespace

Array<std::uint32_t> count_neighbours(operators::Wiring graph) {
  const Topology& topology = graph.topology;
  const Array<Sketch> sketches = sketch_neighbours(graph);
  Array<LocalId> counted_by(topology.size(), no_vertex);
  Array<std::uint32_t> counts(topology.owned, 0);
  for (LocalId v = 0; v < topology.owned; ++v) {
    const auto shares = [&](std::uint32_t edge) {
      return (sketches[v] & sketches[graph.to(edge)]) != 0;
    };
    if (std::ranges::none_of(topology.edges(v), shares)) continue;
    counted_by[v] = v;
    std::uint32_t count = 0;
    for (const std::uint32_t edge : topology.edges(v)) {
      count += std::exchange(counted_by[graph.to(edge)], v) != v ? 1 : 0;
    }
    counts[v] = count;
  }
  return counts;
}

Lists<Ascent> find_ascents(operators::Wiring graph, const Topology* directed,
                           const Array<std::uint32_t>& counts, const LocalIndex& index) {
  const Array<Key> keys = keys_of(counts, index);
  const LocalId owned = graph.topology.owned;
  Lists<Ascent> ascents;
  ascents.starts.reserve(std::size_t{owned} + 1);
  ascents.items.reserve(graph.edges());
  Array<Key> later;
  for (LocalId v = 0; v < owned; ++v) {
    if (counts[v] == 0) {
      ascents.end_list();
      continue;
    }
    const std::uint32_t first = graph.topology.vertices[v].first_edge;
    const std::size_t degree = graph.topology.degree(v);
    if (later.size() < degree) later.resize(2 * degree);
    const std::size_t own_edges = directed != nullptr ? directed->degree(v) : 0;
    const Key own_key = keys[v];
    Key* end = later.data();
    for (std::uint32_t i = 0; i < degree; ++i) {
      const Key key = keys[graph.to(first + i)];
      *end = key | (i < own_edges ? outward : inward);
      end += key > own_key ? 1 : 0;
    }
    boost::sort::pdqsort_branchless(later.data(), end);
    for (const Key* at = later.data(); at != end;) {
      Key key = *at++;
      while (at != end && (*at ^ key) <= mutual) key |= *at++;
      ascents.items.emplace_back(index.at_rank(static_cast<LocalId>(key >> 2U)),
                                 (key & mutual) == mutual);
    }
    ascents.end_list();
  }
  return ascents;
}

}  // namespace hibana::graph::detail
