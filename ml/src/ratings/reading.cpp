#include "hibana/ml/reading.hpp"

#include <fmt/format.h>

namespace hibana::ml {

RatingOptions reading_for(const TrainOptions& training, RatingOptions reading) {
  if (training.only == Method::explicit_als && !reading.values) reading.values = Values::ratings;
  return reading;
}

std::string describe_values(const RatingSummary& summary) {
  return fmt::format(
      "{} users, {} items and {} values from {:g} to {:g}, taken as {} (see --values)",
      summary.users, summary.items, summary.ratings, summary.lowest, summary.highest,
      summary.values == Values::ratings ? "ratings" : "counts");
}

}  // namespace hibana::ml
