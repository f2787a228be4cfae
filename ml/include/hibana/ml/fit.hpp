#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace hibana::ml {

enum class Method : std::uint8_t {
  implicit_als,  ///< Learns what a user would choose. Good at ranking.
  explicit_als,  ///< Learns what a user would rate. Good at predicting.
};

/// How implicit ALS turns a value into a strength `s`. The pair's confidence is `1 + alpha |s|`,
/// and its preference is 1 if `s > 0` and otherwise 0.
enum class Confidence : std::uint8_t {
  damped,  ///< The logarithm of a count, or a rating's distance from the mean.
  linear,  ///< The value itself.
};

/// The regularisation that explicit ALS has learnt for a user, in the units of the stored factors.
/// Each list has an entry for each factor, and then one for the bias.
struct Learnt {
  std::vector<double> for_a_user;
  /// What each of the user's ratings adds: the mean variance of the rated items' factor.
  std::vector<double> for_a_rating;
};

/// Every setting of one factorisation, with the defaults filled in, and what came of it.
struct Fit {
  Method method = Method::implicit_als;
  int rank = 0;
  int iterations = 0;
  int solver_steps = 0;
  /// Empty where explicit ALS learns its own regularisation.
  std::optional<double> lambda = {};
  double lambda_exponent = 0;
  double alpha = 0;
  Confidence confidence = Confidence::damped;
  std::uint64_t seed = 0;
  /// No factor is below zero. Biases may be.
  bool nonnegative = false;
  /// Empty with a `lambda`, and in a model that did not record it.
  std::optional<Learnt> learnt = {};
  /// After each iteration. Empty in a model that did not record them.
  std::vector<double> losses = {};
  /// Without them, explicit ALS holds each user's bias at 0 and each item's at minus the mean, so
  /// that a prediction is the product of the factors alone.
  bool biases = true;
};

}  // namespace hibana::ml
