#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hibana/graph/atlas/dijkstra.hpp"

namespace hibana::graph {

/// What lets Dijkstra's algorithm search among negative costs, as in Johnson's method. Both members
/// are empty for an atlas that has none.
struct Potentials {
  std::vector<Cost> values;
  /// 1 for each vertex that the question cannot touch, and whose value means nothing.
  std::vector<std::uint8_t> outside;

  [[nodiscard]] SearchOptions search(bool backward) const {
    return {.backward = backward, .blocked_vertices = outside, .potentials = values};
  }
};

/// For the vertices that `origins` reach or, if `backward`, that reach them. They serve searches in
/// either direction. Throws an `InputError` that names a negative cycle among those vertices.
[[nodiscard]] Potentials find_potentials(const Atlas& atlas, std::span<const VertexId> origins,
                                         bool backward = false);

}  // namespace hibana::graph
