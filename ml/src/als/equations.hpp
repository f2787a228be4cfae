#pragma once

// What a row's normal equations take from its values and from the settings. Summed over the rated
// rows y of the other side, they are
//
//     implicit   (Y'Y + row_lambda I + sum weight y y') x  =  sum target y
//     explicit   (diag(user_penalties) + sum y y') x       =  sum (rating - mean - item's bias) y
//
// where for explicit ALS x is a user's stored factors and then bias, and y an item's and then 1.

#include <cstddef>
#include <span>
#include <vector>

#include "hibana/ml/fit.hpp"
#include "hibana/ml/summary.hpp"

namespace hibana::ml::detail {

/// For each value, with its confidence `c` and preference `p`, writes the weight `c - 1` and the
/// target `c p`. Returns the sum of the targets.
float weigh_values(const Fit& fit, const RatingSummary& summary, std::span<const float> values,
                   float* weights, float* targets);

/// What a standardised rating is a multiple of.
[[nodiscard]] inline double rating_scale(const RatingSummary& summary) {
  return summary.deviation > 0 ? summary.deviation : 1;
}

/// Writes `(rating - mean) / rating_scale` for each rating. Returns the sum of their squares.
float standardise(const RatingSummary& summary, std::span<const float> ratings, float* out);

/// The regularisation of a row with so many ratings, in a fit that has a `lambda`.
[[nodiscard]] float row_lambda(const Fit& fit, std::size_t ratings);

/// For any explicit fit, the regularisation of a user with so many ratings, in the units of the
/// stored factors: an entry for each factor, and then one for the bias.
[[nodiscard]] std::vector<double> user_penalties(const Fit& fit, const RatingSummary& summary,
                                                 std::size_t ratings);

}  // namespace hibana::ml::detail
