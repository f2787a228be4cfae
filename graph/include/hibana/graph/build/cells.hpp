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

/// Cuts the positions into cells of equal width, and deals the cells to partitions. Each partition
/// gets many, so that a search keeps all of them busy.
struct Cells {
  unsigned shift = 0;
  std::vector<std::uint32_t> sizes;  ///< The positions in use, from each cell's start.
  std::vector<bool> follows;         ///< Whether a cell must go where the one before it does.
  std::vector<int> owners;

  /// Cells over the positions `[0, vertices)`, not yet dealt.
  static Cells covering(std::uint32_t vertices, int partitions);

  [[nodiscard]] std::size_t count() const { return sizes.size(); }
  [[nodiscard]] std::uint32_t of(Position position) const { return position >> shift; }
  [[nodiscard]] Position start(std::size_t cell) const { return static_cast<Position>(cell << shift); }

  /// Adds to `edges[cell]` for each of `positions`.
  void tally(std::span<const Position> positions, std::vector<std::uint64_t>& edges) const;

  /// Fills `owners`, balancing the edges that all partitions tallied. Returns this partition's.
  Rounds<std::uint64_t> deal(Peer& peer, std::vector<std::uint64_t> edges);
};

}  // namespace hibana::graph::detail
