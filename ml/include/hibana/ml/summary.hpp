#pragma once

#include <cstdint>

namespace hibana::ml {

/// What the values of a table mean.
enum class Values : std::uint8_t {
  ratings,  ///< Opinions on a scale, such as one to five stars.
  counts,   ///< Plays, clicks or purchases. A negative count is a dislike.
};

/// What a pair of user and item that appears more than once is worth.
enum class Duplicates : std::uint8_t { last, mean, sum };

/// A set of ratings in a few numbers, all taken after repeated pairs were merged.
struct RatingSummary {
  std::uint32_t users = 0;
  std::uint32_t items = 0;
  std::uint64_t ratings = 0;
  std::uint64_t repeats = 0;  ///< Rows that were merged into an earlier one.
  Values values = Values::counts;
  Duplicates duplicates = Duplicates::sum;
  double lowest = 0;
  double highest = 0;
  double mean = 0;
  double deviation = 0;
  double mean_log = 0;  ///< For counts, the mean of log(1 + |count|).
};

}  // namespace hibana::ml
