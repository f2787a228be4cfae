#pragma once

// Which dot of a drawing stands for each vertex.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "hibana/graph/atlas.hpp"

namespace hibana::graph::drawing {

using DotId = std::uint32_t;
/// A square or a cluster.
using GroupId = std::uint32_t;
/// That of the vertices which have no coordinates, or no way to a seed.
inline constexpr GroupId no_group = std::numeric_limits<GroupId>::max();

enum class Detail : std::uint8_t {
  whole,     ///< A dot for each vertex.
  squares,   ///< For each square of a grid over the coordinates.
  clusters,  ///< For the vertices that have the fewest hops from each of some seeds.
};

/// The box around the positions that are known.
struct Bounds {
  Position low;
  Position high;
  std::uint64_t known = 0;

  [[nodiscard]] static Bounds of(std::span<const Position> positions);
  Bounds& operator+=(const Bounds& other);
  [[nodiscard]] bool in_degrees() const;
  /// The length of a unit of x over that of y. A degree of longitude shrinks towards the poles.
  [[nodiscard]] double stretch() const;
};

/// Picks the clusters' seeds at random, with a leaning to hubs, and alike on any partitions.
struct Seeds {
  struct Seed {
    double draw;
    std::uint32_t degree;
    VertexId vertex;
  };
  std::vector<Seed> heap;

  void offer(VertexId vertex, std::uint32_t degree);
  Seeds& operator+=(const Seeds& other);
  /// By `GroupId`. The lower wins a tie, so hubs come last or they would take every vertex.
  [[nodiscard]] std::vector<VertexId> chosen() const;
};

/// The dots are first the vertices that are `kept` as themselves, then the groups, then the rest.
struct Grouping {
  Detail detail = Detail::whole;
  bool by_coordinates = false;
  Bounds bounds;
  std::vector<VertexId> kept;  ///< Ascending. Empty if the drawing is whole.
  std::uint32_t groups = 0;
  double side = 0;  ///< Of a square, in units of y.
  std::uint32_t columns = 0;

  /// Of the `notable` vertices, it keeps as many of the first as there is room for.
  [[nodiscard]] static Grouping choose(std::uint64_t vertices, std::uint64_t links,
                                       const Bounds& bounds, std::span<const VertexId> notable);

  [[nodiscard]] std::size_t dots() const { return kept.size() + groups + 1; }
  [[nodiscard]] GroupId square_of(const Position& position) const;
  [[nodiscard]] DotId dot_of(VertexId vertex, GroupId group) const;
};

}  // namespace hibana::graph::drawing
