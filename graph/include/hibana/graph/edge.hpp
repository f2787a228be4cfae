#pragma once

#include <cstdint>
#include <limits>

#include "hibana/ids/id.hpp"

namespace hibana::graph {

/// The value of a vertex or edge that has none.
struct None {
  bool operator==(const None&) const = default;
};

/// A vertex's rank among the graph's ids in natural order, from 0. It is the same on any layout.
using VertexId = std::uint32_t;
/// A link's position in the graph's input, from 0. Both directions of a cable share one.
using LinkId = std::uint32_t;

inline constexpr VertexId no_vertex = std::numeric_limits<VertexId>::max();
inline constexpr LinkId no_link = std::numeric_limits<LinkId>::max();

/// A row of a graph's input.
template <class E = None>
struct Edge {
  Id from;
  Id to;
  E value{};
};

/// Whether a row is one direction, or a cable that carries both.
enum class Direction : std::uint8_t { directed, undirected };

}  // namespace hibana::graph
