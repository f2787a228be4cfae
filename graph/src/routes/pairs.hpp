#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "routes/guided_search.hpp"

namespace hibana::graph {

using TrailPair = std::array<Trail, 2>;

/// The cheapest two routes that share no cable and, with `apart`, no vertex between their ends.
[[nodiscard]] std::optional<TrailPair> cheapest_pair(GuidedSearch& search, bool apart);

/// The cheapest two that share no cable and no group. See `PairOptions::budget`.
[[nodiscard]] std::optional<TrailPair> cheapest_diverse_pair(GuidedSearch& search,
                                                             std::uint64_t budget);

}  // namespace hibana::graph
