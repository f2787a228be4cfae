#pragma once

#include "hibana/ml/train.hpp"
#include "model/manifest.hpp"

namespace hibana::ml::detail {

inline constexpr double least_lambda = 1e-6;
inline constexpr double most_lambda = 1e9;
inline constexpr double usual_validation = 0.2;

/// Throws `InputError` for an option that no ratings could make right.
void check_options(const TrainOptions& options);

/// Chooses what to fit, and every setting that the options leave open.
[[nodiscard]] Fits plan_fits(const TrainOptions& options, const RatingSummary& summary);

/// Where users have few ratings, the counts alone do not tell whether there is more to find than
/// what is popular, and the implicit fit's lambda is only a place to start.
[[nodiscard]] bool needs_lambda_trials(const RatingSummary& summary);

}  // namespace hibana::ml::detail
