#pragma once

#include <cstdint>
#include <span>

#include "hibana/graph/atlas/draft.hpp"

namespace hibana::graph {

struct ScaledCosts {
  Array<Cost> costs;
  std::int32_t scale = 0;
  bool exact = true;
};

/// The costs at the least scale that makes them whole or, failing that, rounded at the greatest
/// scale at which their absolute values add up to less than `cost_bound`.
[[nodiscard]] ScaledCosts scale_costs(std::span<const Decimal> costs);

/// Sets the atlas's `scale` and `has_negative_costs`, and tells of any rounding.
[[nodiscard]] Array<Cost> adopt_costs(ScaledCosts scaled, Atlas& atlas, Notices& notices);

}  // namespace hibana::graph
