#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "hibana/ml/fit.hpp"
#include "hibana/ml/model.hpp"
#include "hibana/ml/ratings.hpp"

namespace hibana::ml {

inline constexpr int largest_rank = 1024;

/// What held-out ratings judge a method by. NDCG is better when higher, and RMSE when lower.
constexpr const char* metric_of(Method method) {
  return method == Method::implicit_als ? "ndcg@10" : "rmse";
}

/// What is left empty is chosen from the ratings, by the rules in docs/recommenders.md.
struct TrainOptions {
  /// By default ratings get both methods, and counts only the implicit one.
  std::optional<Method> only = {};
  std::optional<int> rank = {};
  /// With `validation`, the most that are tried.
  std::optional<int> iterations = {};
  /// A row with `n` ratings is regularised by `lambda * n^lambda_exponent`. With a `lambda` and no
  /// exponent, the exponent is 0.
  std::optional<double> lambda = {};
  std::optional<double> lambda_exponent = {};
  std::optional<double> alpha = {};
  Confidence confidence = Confidence::damped;
  /// For each row in each iteration: steps of conjugate gradient or, if `nonnegative`, sweeps of
  /// coordinate descent.
  std::optional<int> solver_steps = {};
  std::uint64_t seed = 0;
  /// Whether a model already in the folder may be replaced. Nothing else ever is.
  bool overwrite = false;
  /// Keeps every factor at or above zero. Biases stay free.
  bool nonnegative = false;
  /// The share of the ratings to hold out while finding the number of iterations after which they
  /// are predicted best. The model is then fitted to all the ratings, with that number.
  std::optional<double> validation = {};
  /// The folder of a model from whose factors to start, matched by id. If it is the folder that is
  /// being trained, it need not hold a model yet.
  std::optional<std::string> warm_start = {};
  /// Goes on from the progress that a stopped training left beside the folder, if that had the same
  /// ratings and settings. The model is the same either way.
  bool resume = false;
  /// Whether explicit ALS predicts with the mean and biases. MLlib's has neither.
  bool biases = true;
};

/// Fits a model and stores it in `folder`, which every executor must be able to reach. The folder
/// appears whole or not at all. On one type of processor, its bytes do not depend on the threads,
/// partitions or executors.
///
/// Each iteration is published as an `event::LoopStep` of the loop "implicit ALS", "explicit ALS"
/// or "biases", with the values "loss" and "seconds". During validation the loop's name ends in
/// " trial", and there is a third value: "ndcg@10" or "rmse".
Model train(const Ratings& ratings, const std::string& folder, const TrainOptions& options = {});

/// Throws the `InputError` that `train` would for a bad option or folder, with no ratings read.
void check_training(const std::string& folder, const TrainOptions& options);

}  // namespace hibana::ml
