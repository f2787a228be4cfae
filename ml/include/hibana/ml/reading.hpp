#pragma once

// What a front end does around reading the ratings of a training.

#include <string>

#include "hibana/ml/train.hpp"

namespace hibana::ml {

/// `reading` for this training: to ask only for an explicit fit says that the values are ratings.
[[nodiscard]] RatingOptions reading_for(const TrainOptions& training, RatingOptions reading);

/// Tells the user how the values were taken.
[[nodiscard]] std::string describe_values(const RatingSummary& summary);

}  // namespace hibana::ml
