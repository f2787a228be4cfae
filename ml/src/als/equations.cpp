#include "als/equations.hpp"

#include <algorithm>
#include <cmath>

namespace hibana::ml::detail {
namespace {

void count_strengths(const RatingSummary& summary, std::span<const float> counts, float* out) {
  const double scale = summary.mean_log > 0 ? 1 / summary.mean_log : 0;
  float last = 0;  // Most counts equal the one before, which saves the logarithm.
  float strength = 0;
  for (const float count : counts) {
    if (count != last) {
      strength = std::copysign(static_cast<float>(scale * std::log1p(std::abs(count))), count);
    }
    last = count;
    *out++ = strength;
  }
}

void strengths(const Fit& fit, const RatingSummary& summary, std::span<const float> values,
               float* out) {
  if (fit.confidence == Confidence::linear) {
    std::ranges::copy(values, out);
  } else if (summary.values == Values::counts) {
    count_strengths(summary, values, out);
  } else {
    // A rating far below the mean is no preference.
    standardise(summary, values, out);
    for (float& z : std::span(out, values.size())) z = std::max(0.0F, 0.75F + (z / 2));
  }
}

}  // namespace

float weigh_values(const Fit& fit, const RatingSummary& summary, std::span<const float> values,
                   float* weights, float* targets) {
  strengths(fit, summary, values, weights);
  const auto alpha = static_cast<float>(fit.alpha);
  float total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t j = 0; j < values.size(); ++j) {
    const float preference = weights[j] > 0 ? 1 : 0;
    weights[j] = alpha * std::abs(weights[j]);
    targets[j] = preference * (1 + weights[j]);
    total += targets[j];
  }
  return total;
}

float standardise(const RatingSummary& summary, std::span<const float> ratings, float* out) {
  const auto mean = static_cast<float>(summary.mean);
  const auto shrink = static_cast<float>(1 / rating_scale(summary));
  float squares = 0;
#pragma omp simd reduction(+ : squares)
  for (std::size_t j = 0; j < ratings.size(); ++j) {
    out[j] = (ratings[j] - mean) * shrink;
    squares += out[j] * out[j];
  }
  return squares;
}

float row_lambda(const Fit& fit, std::size_t ratings) {
  const auto length = static_cast<double>(std::max<std::size_t>(ratings, 1));
  return static_cast<float>(*fit.lambda * std::pow(length, fit.lambda_exponent));
}

std::vector<double> user_penalties(const Fit& fit, const RatingSummary& summary,
                                   std::size_t ratings) {
  const auto length = static_cast<double>(ratings);
  std::vector<double> penalties(fit.rank + 1, fit.lambda ? row_lambda(fit, ratings) : 0);
  if (!fit.biases) penalties.back() = 1e30;  // Which holds the bias at zero.
  if (fit.lambda) return penalties;
  if (!fit.learnt) {
    // A model that did not record what it learnt gets what is usual.
    std::ranges::fill(penalties, rating_scale(summary) * (4 + (0.05 * length)));
    penalties.back() = 4;
    return penalties;
  }
  for (std::size_t k = 0; k < penalties.size(); ++k) {
    penalties[k] = fit.learnt->for_a_user[k] + (length * fit.learnt->for_a_rating[k]);
  }
  return penalties;
}

}  // namespace hibana::ml::detail
