#pragma once

// A vertex's neighbours are the other vertices that it has a link to or from, each counted once.

#include <cstdint>

#include "hibana/graph/wired.hpp"

namespace hibana::graph {
namespace detail {

Rounds<Array<std::uint64_t>> count_triangles(Peer& peer, Wiring graph);
Rounds<Array<double>> measure_clustering(Peer& peer, Wiring graph);

}  // namespace detail

/// For each vertex, how many pairs of its neighbours are neighbours too.
template <class V, class E>
[[nodiscard]] Graph<std::uint64_t, E> triangles(const Graph<V, E>& graph) {
  return detail::apply_wired<std::uint64_t, detail::count_triangles>(graph);
}

/// Each vertex's local clustering coefficient, as LDBC Graphalytics defines it: the share of the
/// ordered pairs of its neighbours that have an edge from the first to the second. It is 0 with
/// fewer than two neighbours.
template <class V, class E>
[[nodiscard]] Graph<double, E> clustering(const Graph<V, E>& graph) {
  return detail::apply_wired<double, detail::measure_clustering>(graph);
}

}  // namespace hibana::graph
