#pragma once

#include <cstdint>
#include <vector>

#include "formats/pair_counts.hpp"

namespace hibana::graph::operators {

using Numbers = Array<std::uint32_t>;

/// For each pair of each list in `asked`, the entry of `numbers` at its last place in `given`, or
/// `no_item`.
std::vector<Numbers> last_numbers(const Pairs& given, const Numbers& numbers,
                                  std::vector<Pairs> asked);

}  // namespace hibana::graph::operators
