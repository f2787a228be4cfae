#pragma once

#include <cstdint>

#include "hibana/graph/atlas.hpp"

namespace hibana::graph::detail {

/// An atlas's open arcs without its loops, with costs above 0 under which the routes that count for
/// betweenness are the cheapest.
struct RouteMap {
  Array<std::uint32_t> starts;  ///< By vertex, with one more to end the last's steps.
  Array<VertexId> targets;      ///< By step.
  Array<Cost> costs;            ///< By step. Empty if they are all the same.
  Array<LinkId> links;          ///< By step.
  Array<std::uint8_t> zones;

  /// Throws `InputError` for a negative cost.
  [[nodiscard]] static RouteMap of(const Atlas& atlas);

  [[nodiscard]] VertexId size() const { return static_cast<VertexId>(zones.size()); }
};

}  // namespace hibana::graph::detail
