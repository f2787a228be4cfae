#pragma once

#include <array>
#include <cstdint>

#include "als/state.hpp"
#include "hibana/ml/model.hpp"

namespace hibana::ml::detail {

/// How much of one side of the ratings an earlier model knows.
struct Known {
  std::uint64_t rows = 0;
  std::uint64_t ratings = 0;  ///< Of those rows.
};

Rounds<std::array<Known, 2>> count_known(Peer& peer, const RatingBlocks& ratings,
                                         const Model& model);

/// Gives the rows of a fresh state the factors that their ids have in the model's fit of the same
/// method, as far as both ranks go.
void adopt_factors(int threads, const RatingBlocks& ratings, const Model& model, const Fit& fit,
                   AlsState& state);

}  // namespace hibana::ml::detail
