#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "hibana/array.hpp"
#include "hibana/graph/edge.hpp"

namespace hibana::graph::local {

/// An edge, which is the same edge from either end.
struct LocalEdge {
  VertexId from = no_vertex;
  VertexId to = no_vertex;
  std::uint32_t index = 0;  ///< Its position among the edges.

  bool operator==(const LocalEdge& other) const { return index == other.index; }
  auto operator<=>(const LocalEdge& other) const { return index <=> other.index; }
};

/// The edges at each vertex, in link order.
class EdgeLists {
 public:
  EdgeLists() = default;
  /// By the end `own`. With `both_ways` each edge is also listed at its other end, turned round.
  EdgeLists(VertexId vertices, std::span<const LocalEdge> edges, VertexId LocalEdge::* own,
            bool both_ways);

  [[nodiscard]] std::span<const LocalEdge> operator[](VertexId v) const {
    return {edges_.data() + starts_[v], edges_.data() + starts_[v + 1]};
  }

 private:
  Array<std::size_t> starts_;
  Array<LocalEdge> edges_;
};

}  // namespace hibana::graph::local
