#pragma once

// One task's share of a matrix.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hibana/graph/routes/vertex_lists.hpp"
#include "routes/potentials.hpp"

namespace hibana::graph {

/// A block of rows past this is an `InputError`. Only a limit that is far looser for some sources
/// than for the sampled ones can lead to it.
inline constexpr std::size_t most_block_rows = std::size_t{1} << 26U;

class CostTable {
 public:
  /// The first two must outlive it. `limit` is `unreachable` if there is none.
  CostTable(const Atlas& atlas, const Potentials& potentials, Cost limit);

  /// See `cost_matrix`. It searches from each of `from` or, if `backward`, to each of `to`.
  [[nodiscard]] std::vector<PairCost> block(std::span<const VertexId> from,
                                            std::span<const VertexId> to, bool backward);

  /// See `pair_costs`. Pairs that share a start, or else an end, share a search.
  [[nodiscard]] std::vector<PairCost> pairs(std::span<const VertexPair> pairs);

 private:
  /// Makes searches stop when they have settled all of these.
  void want(std::span<const VertexId> vertices);
  void search(VertexId origin, bool backward);
  [[nodiscard]] Cost cost(VertexId vertex) const;
  [[nodiscard]] std::vector<PairCost> within_limit(std::span<const VertexId> from,
                                                   std::span<const VertexId> to);

  const Potentials& potentials_;
  Cost limit_;
  Dijkstra dijkstra_;
  std::vector<VertexId> wanted_;  // Each only once.
  std::vector<std::uint8_t> is_wanted_;
};

}  // namespace hibana::graph
