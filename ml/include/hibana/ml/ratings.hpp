#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "hibana/context.hpp"
#include "hibana/ids/id.hpp"
#include "hibana/io/table_plan.hpp"
#include "hibana/ml/summary.hpp"

namespace hibana::ml {
namespace detail {
struct RatingBlocks;
}

struct RatingTable;

/// One row of a table of ratings. With no value, a row counts once.
struct Rating {
  Id user;
  Id item;
  float value = 1;
};

/// How to read a table. A column is a heading, or a position from 1. An empty one is found by its
/// usual names or, with no header, by the order user, item, value.
struct RatingColumns {
  std::string user = {};
  std::string item = {};
  std::string value = {};
  TableOptions table = {};
};

struct RatingOptions {
  /// By default, values on a short, bounded scale are ratings and all others are counts.
  std::optional<Values> values = {};
  /// By default, counts add up and the last rating stands.
  std::optional<Duplicates> duplicates = {};
  RatingColumns columns = {};
};

/// Finds the layout of a table of ratings. The plan's columns are user, item, value and time.
[[nodiscard]] TablePlan plan_ratings(const std::string& path, const RatingColumns& columns = {});

/// Ratings arranged for training: shuffled once into a block of users and a block of items for
/// each partition, and kept on the executors. A cheap handle, good for any number of trainings.
class Ratings {
 public:
  /// Reads delimited text: a file, a folder of parts or a glob. Guesses and repeated pairs are
  /// published as notices. Throws `InputError` with file and line for a bad row.
  [[nodiscard]] static Ratings load(Context& context, const std::string& path,
                                    const RatingOptions& options = {});

  /// Takes the rows of a dataset, in whose order a repeated pair has its last value.
  [[nodiscard]] static Ratings from(const Dataset<Rating>& rows, const RatingOptions& options = {});
  /// The same for columns in memory, from `hibana/ml/rating_table.hpp`.
  [[nodiscard]] static Ratings from(const RatingTable& table, const RatingOptions& options = {});

  [[nodiscard]] const RatingSummary& summary() const { return summary_; }
  [[nodiscard]] const Dataset<detail::RatingBlocks>& blocks() const { return blocks_; }

 private:
  explicit Ratings(Dataset<detail::RatingBlocks> blocks);

  Dataset<detail::RatingBlocks> blocks_;
  RatingSummary summary_;
};

}  // namespace hibana::ml
