#pragma once

// Vertices in order of degree, with each pair of neighbours kept once, at the earlier of the two.
// No vertex then has more than about the square root of the edges, however large the hubs are.

#include <cstdint>

#include "algorithms/places.hpp"
#include "hibana/graph/operators/wiring.hpp"

namespace hibana::graph::detail {

/// A later neighbour.
class Ascent {
 public:
  static constexpr LocalId most_vertices = (1U << 31U) - 1;

  Ascent() = default;
  Ascent(LocalId to, bool mutual) : bits_(to * 2 + (mutual ? 1 : 0)) {}

  [[nodiscard]] LocalId to() const { return bits_ / 2; }
  /// 2 if the pair has edges both ways and they are counted apart, and otherwise 1.
  [[nodiscard]] std::uint32_t weight() const { return 1 + (bits_ % 2); }

 private:
  std::uint32_t bits_;
};

/// How many neighbours each owned vertex has, or 0 if a quick test shows that it is in no triangle,
/// as it does for most road junctions. `graph` has every edge's reverse.
Array<std::uint32_t> count_neighbours(operators::Wiring graph);

/// For each owned vertex, its later neighbours in order, without the vertices whose count is 0.
/// `counts` covers the mirrors too. If `directed` is given, `graph` came from it by `both_ways`,
/// and weights may be 2.
Lists<Ascent> find_ascents(operators::Wiring graph, const Topology* directed,
                           const Array<std::uint32_t>& counts, const LocalIndex& index);

}  // namespace hibana::graph::detail
