#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "hibana/ml/fit.hpp"
#include "hibana/ml/model.hpp"
#include "hibana/ml/ratings.hpp"

namespace hibana::ml {

inline constexpr int largest_rank = 1024;

/// What is left empty is chosen from the ratings, by the rules in docs/recommenders.md.
struct TrainOptions {
  /// By default ratings get both methods, and counts only the implicit one.
  std::optional<Method> only = {};
  std::optional<int> rank = {};
  std::optional<int> iterations = {};
  /// A row with `n` ratings is regularised by `lambda * n^lambda_exponent`. With a `lambda` and no
  /// exponent, the exponent is 0.
  std::optional<double> lambda = {};
  std::optional<double> lambda_exponent = {};
  std::optional<double> alpha = {};
  Confidence confidence = Confidence::damped;
  /// Conjugate-gradient steps for each row in each iteration.
  std::optional<int> solver_steps = {};
  std::uint64_t seed = 0;
  /// Whether a model already in the folder may be replaced. Nothing else ever is.
  bool overwrite = false;
};

/// Fits a model and stores it in `folder`, which every executor must be able to reach. The folder
/// appears whole or not at all. On one type of processor, its bytes do not depend on the threads,
/// partitions or executors.
///
/// Each iteration is published as an `event::LoopStep` of the loop "implicit ALS", "explicit ALS"
/// or "biases", with the values "loss" and "seconds".
Model train(const Ratings& ratings, const std::string& folder, const TrainOptions& options = {});

/// Throws the `InputError` that `train` would for a bad option or folder, with no ratings read.
void check_training(const std::string& folder, const TrainOptions& options);

}  // namespace hibana::ml
