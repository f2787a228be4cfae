#pragma once

#include <cstddef>
#include <span>

#include "hibana/graph/traffic/loads.hpp"

namespace hibana::graph::traffic {

/// A volume in fixed point. Sums do not depend on their order, and taking traffic off a link undoes
/// putting it on, so a repaired load is the very number that routing from scratch gives.
using Flow = __int128;

/// One of `ways` even parts. The remainder is lost, far below the digits that results have.
inline Flow share(Flow flow, std::size_t ways) {
  return ways == 1 ? flow : static_cast<Flow>(static_cast<unsigned __int128>(flow) / ways);
}

/// To 15 significant digits, which makes 0.1 + 0.2 the 0.3 that the user means.
[[nodiscard]] double rounded(double value);

/// A power of two, such that all the demands together are about 2^120 units.
struct FlowUnit {
  double size = 1;

  /// Throws `InputError` for a volume that is negative or not finite.
  [[nodiscard]] static FlowUnit of(std::span<const Demand> demands);

  [[nodiscard]] Flow flow(double volume) const;
  [[nodiscard]] double volume(Flow flow) const { return static_cast<double>(flow) * size; }
};

}  // namespace hibana::graph::traffic
