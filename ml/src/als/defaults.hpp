#pragma once

#include "hibana/ml/train.hpp"
#include "model/manifest.hpp"

namespace hibana::ml::detail {

/// Throws `InputError` for an option that no ratings could make right.
void check_options(const TrainOptions& options);

/// Chooses what to fit, and every setting that the options leave open.
[[nodiscard]] Fits plan_fits(const TrainOptions& options, const RatingSummary& summary);

}  // namespace hibana::ml::detail
