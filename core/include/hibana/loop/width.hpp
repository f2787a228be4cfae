#pragma once

#include <algorithm>

#include "hibana/context.hpp"

namespace hibana {

/// At most 16 partitions for each core, for a loop whose result does not depend on their number. A
/// round costs in proportion to the square of that number, so more would only be slower.
inline int loop_width(const Context& context, int wanted) {
  return std::min(wanted, 16 * std::max(context.cores(), 1));
}

}  // namespace hibana
