#pragma once

// Holding ratings out for `evaluate`. No pair of user and item is ever on both sides.

#include <cstdint>
#include <optional>
#include <string>

#include "hibana/context.hpp"
#include "hibana/ml/ratings.hpp"

namespace hibana::ml {

enum class SplitBy : std::uint8_t {
  random,  ///< Each pair, with all its rows, by a hash of the seed, the user and the item.
  time,    ///< The rows from one moment on.
  last,    ///< Each user's latest new items.
};

/// Whether `01/02/03` is in February 2003, January 2003 or February 2001.
enum class DateOrder : std::uint8_t { day_first, month_first, year_first };

struct SplitOptions {
  SplitBy by = SplitBy::random;
  /// About this share goes to the test, at random or by time.
  double fraction = 0.2;
  std::uint64_t seed = 0;
  /// By time, the first moment of the test, in place of `fraction`: a number or a date.
  std::optional<std::string> from = {};
  /// The items held out of each user who has more than that.
  std::uint32_t last = 1;
  RatingColumns columns = {};
  /// A heading or a position from 1. With "none", a row's place in the table is its time.
  std::string time_column = {};
  /// By default, the table's own dates must show it, as `31/01/2024` does.
  std::optional<DateOrder> date_order = {};
};

struct SplitCounts {
  std::uint64_t train = 0;
  std::uint64_t test = 0;
  /// Rows after the cut that repeat a pair from before it. Either side would leak them.
  std::uint64_t dropped = 0;
};

/// Copies each row of a table, as it was written, into one of two files, under the table's header.
/// Only a value such as `1.250` is respelled, where its own file would not show what it means.
/// Each file appears whole or not at all, and neither may be an input.
SplitCounts split(Context& context, const std::string& path, const std::string& train,
                  const std::string& test, const SplitOptions& options = {});

struct Split {
  Dataset<Rating> train;
  Dataset<Rating> test;
};

/// The same choice of pairs as `SplitBy::random`, for a dataset.
[[nodiscard]] Split split_at_random(const Dataset<Rating>& rows, double fraction = 0.2,
                                    std::uint64_t seed = 0);

}  // namespace hibana::ml
