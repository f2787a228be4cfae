#pragma once

// Ratings that a program holds in columns. They give the model that a file with the same rows
// gives, several times as fast as a `Dataset<Rating>`, whose every id is a string.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/ids/id_encoder.hpp"
#include "hibana/io/table_head.hpp"
#include "hibana/ml/evaluate.hpp"

namespace hibana::ml {

/// Finds the user, the item and the value as in a file.
[[nodiscard]] TablePlan plan_ratings(const TableHead& head, const RatingColumns& columns = {});

/// How to read the columns. Each function fills its span with the rows from `first` on, and may
/// be called from several threads at once.
struct RatingArrays {
  using Ids = std::function<void(std::size_t first, IdEncoder&, std::span<std::uint32_t> codes)>;

  std::size_t rows = 0;
  Ids users;
  Ids items;
  /// Without it, each row counts once.
  std::function<void(std::size_t first, std::span<float>)> values = {};
  /// Helps to tell ratings from counts, as a file's heading does.
  std::string value_heading = {};
};

/// Consecutive rows at 12 bytes each. An id is a code of an `IdEncoder` that interned the names.
struct RatingBatch {
  Array<std::uint32_t> users;
  Array<std::uint32_t> items;
  Array<float> values;
  IdList user_names;
  IdList item_names;

  /// Throws `InputError` for a value that no file could hold.
  [[nodiscard]] static RatingBatch of(const RatingArrays& arrays, std::size_t first,
                                      std::size_t count);

  [[nodiscard]] Rating operator[](std::size_t row) const;
};

/// What `Ratings::from` and `evaluate` take.
struct RatingTable {
  Dataset<std::shared_ptr<const RatingBatch>> batches;
  /// Empty if there are no values.
  std::optional<std::string> value_heading;

  /// Reads the arrays at once, so they need not outlast the call.
  [[nodiscard]] static RatingTable of(Context& context, const RatingArrays& arrays);
};

[[nodiscard]] Evaluation evaluate(const Model& model, const RatingTable& test,
                                  const EvaluateOptions& options = {});

/// The history of each of `users`, or else of every user in the natural order of their ids.
[[nodiscard]] std::vector<History> histories_in(const RatingArrays& arrays,
                                                const std::optional<std::vector<Id>>& users = {});

}  // namespace hibana::ml
