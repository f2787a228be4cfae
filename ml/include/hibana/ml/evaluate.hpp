#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "hibana/context.hpp"
#include "hibana/ml/model.hpp"
#include "hibana/ml/ratings.hpp"

namespace hibana::ml {

struct EvaluateOptions {
  /// The length of the lists that are judged.
  std::uint32_t count = 10;
  /// The least value of a relevant test row. By default every count above zero is relevant, and
  /// every rating from the training mean up.
  std::optional<double> relevant_from = {};
  RatingColumns columns = {};
};

struct Metric {
  double value = 0;
  double baseline = 0;
};

/// Over every test row, cold ones included. The baseline is the mean plus biases alone.
struct RatingErrors {
  Metric rmse;
  Metric mae;
};

/// Averaged over the known users who have a relevant test row. The baseline gives each of them the
/// most popular items that they have not seen.
struct RankingQuality {
  std::uint64_t users = 0;
  Metric precision;
  Metric recall;
  Metric ndcg;
  Metric map;
  Metric coverage;  ///< The share of all items that is in at least one of those users' lists.
};

struct Evaluation {
  std::uint64_t rows = 0;
  std::uint64_t cold_rows = 0;  ///< Rows whose user or item the model does not know.
  /// Empty unless the model has an explicit fit and the test rows have values.
  std::optional<RatingErrors> errors;
  /// Empty if no known user has a relevant row.
  std::optional<RankingQuality> ranking;
};

/// Judges a model by a table of ratings that it was not trained on.
[[nodiscard]] Evaluation evaluate(Context& context, const Model& model, const std::string& path,
                                  const EvaluateOptions& options = {});

[[nodiscard]] Evaluation evaluate(const Model& model, const Dataset<Rating>& test,
                                  const EvaluateOptions& options = {});

}  // namespace hibana::ml
