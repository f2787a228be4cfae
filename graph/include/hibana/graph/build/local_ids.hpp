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
  /// What each partition sent this one, in order of cells.
  using Edges = std::vector<std::span<const EdgeEnds>>;

  explicit LocalIds(const Cells& cells) : cells_(cells), offsets_(cells.by_granule.size()) {}

  /// Numbers the vertices and mirrors of a partition with these edges. The topology has all but
  /// its names and summary, and has positions in place of ids.
  Rounds<Topology> number(Peer& peer, Edges edges);

  [[nodiscard]] LocalId operator[](Position position) const { return table_[slot(position)]; }
  [[gnu::always_inline]] void prefetch(Position position) const {
    __builtin_prefetch(&table_[slot(position)]);
  }

 private:
  [[nodiscard]] std::uint32_t slot(Position position) const {
    return position + offsets_[position >> cells_.shift];
  }
  void add_page(const Cells::Cell& cell);
  Array<Topology::Vertex> survey(int me, Edges edges);
  std::vector<Array<Position>> find_mirrors(int me, int partitions);
  void number_owned(const Array<Topology::Vertex>& surveyed, std::size_t mirrors,
                    Topology& topology);
  Rounds<> number_mirrors(Peer& peer, std::vector<Array<Position>> wanted, Topology& topology);

  const Cells& cells_;
  std::vector<std::uint32_t> offsets_;  // By granule, from a position to its place in the table.
  Array<LocalId> table_;
  Array<std::uint64_t> targets_;  // A bit for each position that an edge points at.
};

/// A summary's figures about vertices and edges, from all partitions.
Rounds<GraphSummary> summarise(Peer& peer, const Topology& topology, std::uint64_t cut_edges,
                               bool negative_values);

}  // namespace hibana::graph::detail
