#pragma once

// Draws what the studies of traffic find.

#include <cstddef>
#include <span>
#include <vector>

#include "hibana/graph/drawing.hpp"
#include "hibana/graph/traffic/compare.hpp"
#include "hibana/graph/traffic/failures.hpp"

namespace hibana::graph {

/// Up to `count` failures: those that strand most, and then those that fill a link most.
[[nodiscard]] std::vector<Failure> worst_failures(const Sweep& sweep, std::size_t count);

/// Each link's worst load and its usual one. It routes the demands again under the worst failures.
[[nodiscard]] PageSection draw(Context& context, const Atlas& atlas,
                               std::span<const Demand> demands, const Sweep& sweep);

/// The links of both networks, with the loads after, the loads before and the change.
[[nodiscard]] PageSection draw(const Atlas& before, const Atlas& after, const Comparison& change);

}  // namespace hibana::graph
