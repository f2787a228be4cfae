#pragma once

#include <vector>

#include "hibana/graph/atlas.hpp"

namespace hibana::graph {

/// What, by failing alone, would split a part of the network that is connected. Both lists ascend.
struct WeakPoints {
  std::vector<LinkId> bridges;  ///< One link for each cable.
  std::vector<VertexId> cut_vertices;
};

/// Directions and zones are ignored, and what is closed is absent. It takes linear time.
[[nodiscard]] WeakPoints find_weak_points(const Atlas& atlas);

}  // namespace hibana::graph
