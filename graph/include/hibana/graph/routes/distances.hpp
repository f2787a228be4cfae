#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hibana/graph/atlas.hpp"

namespace hibana::graph {

struct DistanceOptions {
  /// A vertex that costs more counts as unreachable.
  std::optional<Decimal> limit = {};
};

/// The best route between a vertex and the origins of a question.
struct Distance {
  Cost cost = unreachable;
  /// The next vertex on the way to `origin`, and the link to it. An origin has none.
  VertexId previous = no_vertex;
  LinkId link = no_link;
  VertexId origin = no_vertex;  ///< The nearest.
};

/// For each vertex, the cost from the nearest of `sources`. Costs may be negative; a negative cycle
/// that a source can reach is an `InputError` that names it.
[[nodiscard]] std::vector<Distance> distances_from(const Atlas& atlas,
                                                   std::span<const VertexId> sources,
                                                   const DistanceOptions& options = {});

/// The same for the cost to the nearest of `targets`.
[[nodiscard]] std::vector<Distance> distances_to(const Atlas& atlas,
                                                 std::span<const VertexId> targets,
                                                 const DistanceOptions& options = {});

}  // namespace hibana::graph
