#pragma once

#include <cstdint>
#include <memory>
#include <ranges>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/graph/edge.hpp"
#include "hibana/graph/memo.hpp"
#include "hibana/ids/id_directory.hpp"

namespace hibana::graph {
namespace detail {
class Tiles;
}

/// A vertex's position in one shard.
using LocalId = std::uint32_t;

/// Figures of the whole graph, which every shard knows.
struct GraphSummary {
  std::uint64_t vertices = 0;
  std::uint64_t links = 0;
  std::uint64_t edges = 0;      ///< A cable counts twice, unless it is a loop.
  std::uint64_t cut_edges = 0;  ///< Those whose ends lie in different partitions.
  double busy_degree = 0;       ///< The mean out-degree at the start of a random edge.
  Direction direction = Direction::directed;
  bool negative_values = false;  ///< Some edge's value is a negative number, or NaN.
};

/// The part of a shard that does not depend on the type of edge values.
///
/// Local ids below `owned` are this partition's vertices, whose out-edges it holds. The others are
/// mirrors: edgeless stand-ins for other partitions' vertices, grouped by owner.
struct Topology {
  struct Vertex {
    std::uint32_t first_edge;
    VertexId id;
  };

  GraphSummary summary;
  LocalId owned = 0;
  Array<Vertex> vertices;              ///< By local id, with one more to end the last's edges.
  std::vector<LocalId> mirror_starts;  ///< By partition, with one more to end the last's.
  Array<LocalId> mirror_homes;         ///< Each mirror's local id at its owner.
  IdDirectory names;

  [[nodiscard]] LocalId size() const { return mirror_starts.back(); }
  [[nodiscard]] auto edges(LocalId v) const {
    return std::views::iota(vertices[v].first_edge, vertices[v + 1].first_edge);
  }
  [[nodiscard]] std::uint32_t degree(LocalId v) const {
    return vertices[v + 1].first_edge - vertices[v].first_edge;
  }
  [[nodiscard]] LocalId home_of(LocalId mirror) const { return mirror_homes[mirror - owned]; }
  [[nodiscard]] std::size_t owner_of(LocalId mirror) const {
    std::size_t owner = 0;
    for (std::size_t left = mirror_starts.size() - 1; left > 1; left -= left / 2) {
      owner += mirror_starts[owner + left / 2] <= mirror ? left / 2 : 0;
    }
    return owner;
  }
};

template <class E>
struct Arc {
  LocalId to;
  LinkId link;
  [[no_unique_address]] E value;
};

/// One partition of a graph, as compressed adjacency. A vertex's edges are in link order.
template <class E>
struct Shard {
  Topology topology;
  Array<Arc<E>> arcs;  ///< By edge.
  detail::Memo<detail::Tiles> tiles = {};
};

template <class E>
using SharedShard = std::shared_ptr<const Shard<E>>;

}  // namespace hibana::graph
