#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hibana/loop/peer.hpp"

namespace hibana::graph::detail {

/// While a shard is built, a vertex is known by its position: a number such that close vertices
/// have close positions. It is the vertex's id, unless the graph has had to be clustered.
using Position = std::uint32_t;

/// The ends of some rows.
struct RowEnds {
  std::span<const Position> from;
  std::span<const Position> to;
};

/// Runs of positions that are dealt to partitions whole. Each partition gets many, so that a search
/// keeps all of them busy. A cell starts on a granule, a small power of two of positions.
struct Cells {
  struct Cell {
    Position start = 0;
    std::uint32_t size = 0;
    int owner = 0;
  };

  unsigned shift = 0;  ///< Of a granule.
  std::vector<Cell> list;
  std::vector<std::uint32_t> by_granule;
  double leaving = 0;  ///< From `covering`: the share of rows whose ends are in different cells.

  /// How many vertices a cell should have.
  static std::uint32_t usual_size(std::uint32_t vertices, int partitions);
  /// No cells yet, with granules that suit cells of this size.
  static Cells of_size(std::uint32_t usual_size, std::uint32_t vertices);
  /// Cells over the positions `[0, vertices)`, cut where few of a sample of the rows cross.
  static Rounds<Cells> covering(Peer& peer, std::uint32_t vertices, std::vector<RowEnds> rows);

  /// Adds a cell at the next free granule, and returns its start.
  Position add(std::uint32_t size);

  [[nodiscard]] std::size_t count() const { return list.size(); }
  [[nodiscard]] std::size_t positions() const { return by_granule.size() << shift; }
  [[nodiscard]] std::uint32_t of(Position position) const { return by_granule[position >> shift]; }

  /// How many edges start in each cell. With `both_ways`, a row that is no loop is two edges.
  [[nodiscard]] std::vector<std::uint64_t> tally(const std::vector<RowEnds>& rows,
                                                 bool both_ways) const;

  /// Picks the owners, balancing the edges that all partitions tallied. Returns this partition's.
  Rounds<std::uint64_t> deal(Peer& peer, std::vector<std::uint64_t> edges);
};

}  // namespace hibana::graph::detail
