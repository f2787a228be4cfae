#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hibana/graph/build/cells.hpp"
#include "hibana/graph/shard.hpp"

namespace hibana::graph::detail {

struct EdgeEnds {
  Position from;
  Position to;
  LinkId link;
};

/// Maps the positions that one partition owns or points at to local ids. Only the cells that hold
/// any take memory.
class LocalIds {
 public:
  explicit LocalIds(const Cells& cells) : cells_(cells), pages_(cells.count(), no_page) {}

  /// Numbers the vertices and mirrors of a partition with these edges. The topology has all but
  /// its links, names and summary, and has positions in place of ids.
  Rounds<Topology> number(Peer& peer, std::vector<std::span<const EdgeEnds>> edges);

  [[nodiscard]] LocalId operator[](Position position) const { return table_[slot(position)]; }

 private:
  static constexpr std::size_t no_page = -1;

  [[nodiscard]] std::size_t slot(Position position) const {
    return pages_[cells_.of(position)] + (position & ((1U << cells_.shift) - 1));
  }
  void add_page(std::size_t cell);
  std::vector<Array<Position>> survey(int me, int partitions,
                                      const std::vector<std::span<const EdgeEnds>>& edges);
  void number_owned(int me, std::size_t mirrors, Topology& topology);
  Rounds<> number_mirrors(Peer& peer, std::vector<Array<Position>> wanted, Topology& topology);

  const Cells& cells_;
  std::vector<std::size_t> pages_;
  Array<std::uint32_t> table_;  // An owned vertex's degree, and then its local id.
};

/// Fills in the summary's figures about edges, from all partitions.
Rounds<> summarise(Peer& peer, Topology& topology, std::uint64_t cut_edges, bool negative_values);

}  // namespace hibana::graph::detail
