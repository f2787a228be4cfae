#pragma once

#include <cstdint>

#include "plan/plan.hpp"

namespace hibana::detail {

/// A node and its ancestors, as far as those that have a fingerprint.
struct Plan {
  NodeId root = 0;
  Steps steps;
};

/// A hash of what the plan's root computes: every step's function, arguments, broadcast values,
/// partition count and parents. Ids are only counters and play no part, so it is the same in every
/// run of one build. A file enters through the `TextFile` that describes it.
std::uint64_t fingerprint(const Plan& plan, std::uint64_t seed);

}  // namespace hibana::detail
