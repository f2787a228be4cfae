#pragma once

#include <string>

#include "als/objective.hpp"

namespace hibana::ml::detail {

/// Factorises the ratings. Each iteration is published as a step of the loop called `name`.
Rounds<AlsState> alternate(Peer& peer, const RatingBlocks& ratings, const Fit& fit,
                           std::string name);

}  // namespace hibana::ml::detail
