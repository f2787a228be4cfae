#pragma once

#include <cstdint>
#include <optional>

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

/// Every setting of one factorisation, with the defaults filled in.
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
};

}  // namespace hibana::ml
