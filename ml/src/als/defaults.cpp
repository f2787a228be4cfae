#include "als/defaults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "als/state.hpp"

namespace hibana::ml::detail {
namespace {

void check_range(const char* flag, std::optional<double> value, double least, double most) {
  if (!value || (*value >= least && *value <= most)) return;
  throw InputError(fmt::format("{} is {}; it must be from {} to {}", flag, *value, least, most));
}

/// The settings that both methods choose alike.
Fit common_fit(const TrainOptions& options, Method method, int rank, int iterations) {
  return {.method = method,
          .rank = options.rank.value_or(rank),
          .iterations = options.iterations.value_or(options.validation ? 50 : iterations),
          .solver_steps = options.solver_steps.value_or(options.nonnegative ? 4 : 2),
          .lambda = options.lambda,
          .lambda_exponent = options.lambda_exponent.value_or(0),
          .seed = options.seed,
          .nonnegative = options.nonnegative};
}

Fit implicit_fit(const TrainOptions& options, const RatingSummary& summary) {
  const double users = summary.users;
  const double items = summary.items;
  const bool linear = options.confidence == Confidence::linear;
  const double largest = std::max(std::abs(summary.lowest), std::abs(summary.highest));
  const double typical = linear && largest > 0 ? std::hypot(summary.mean, summary.deviation) : 1;

  // The sparser the ratings, the more each must weigh against the unrated pairs.
  const double density = static_cast<double>(summary.ratings) / (users * items);
  const double alpha = options.alpha.value_or(0.65 / std::sqrt(density) / typical);
  if (linear && alpha * largest > 1e9) {
    throw InputError(fmt::format("a value of {:g} gives a confidence above 1e9; {}", largest,
                                 "lower --alpha or use --confidence damped"));
  }

  // Regularisation removes the singular values below it. Those of ratings placed at random reach
  // confidence * (sqrt(ratings a user) + sqrt(ratings an item)); this is 0.4 of that for a row of
  // average length.
  const double exponent = options.lambda_exponent.value_or(options.lambda ? 0 : 0.5);
  const double per_user = density * items;
  const double per_item = density * users;
  const double lambda = 0.4 * (1 + (alpha * typical)) *
                        (std::sqrt(per_user) + std::sqrt(per_item)) /
                        std::pow(per_user * per_item, exponent / 2);

  Fit fit = common_fit(options, Method::implicit_als, 64, 12);
  fit.lambda = options.lambda.value_or(lambda);
  fit.lambda_exponent = exponent;
  fit.alpha = alpha;
  fit.confidence = options.confidence;
  return fit;
}

}  // namespace

void check_options(const TrainOptions& options) {
  check_range("--rank", options.rank, 1, largest_rank);
  check_range("--iterations", options.iterations, 1, most_iterations);
  check_range("--solver-steps", options.solver_steps, 1, largest_rank);
  check_range("--lambda", options.lambda, least_lambda, most_lambda);
  check_range("--lambda-exponent", options.lambda_exponent, 0, 1);
  check_range("--alpha", options.alpha, 0, 1e6);
  check_range("--validation", options.validation, 1e-6, 0.9);
  if (!options.biases && (!options.lambda || options.only == Method::implicit_als)) {
    throw InputError("--no-biases belongs to explicit ALS, and needs --lambda");
  }
  if (options.only != Method::explicit_als) return;
  if (options.alpha || options.confidence != Confidence::damped) {
    throw InputError(
        "--alpha and --confidence belong to implicit ALS, which --explicit leaves out");
  }
  if (options.lambda_exponent && !options.lambda) {
    throw InputError("with --explicit, --lambda-exponent needs --lambda");
  }
}

bool needs_lambda_trials(const RatingSummary& summary) {
  constexpr std::uint64_t enough_to_judge = 5000;
  return summary.ratings >= enough_to_judge && summary.ratings < 32 * std::uint64_t{summary.users};
}

Fits plan_fits(const TrainOptions& options, const RatingSummary& summary) {
  if (options.only == Method::explicit_als && summary.values == Values::counts) {
    throw InputError(
        "explicit ALS needs ratings, and these values were taken as counts; "
        "use --values ratings, or leave out --explicit");
  }
  Fits fits;
  if (options.only != Method::explicit_als) fits[implicit_part] = implicit_fit(options, summary);
  if (options.only != Method::implicit_als && summary.values == Values::ratings) {
    // With the biases, a row of this rank is two cache lines.
    fits[explicit_part] = common_fit(options, Method::explicit_als, 30, 20);
    if (!options.lambda) fits[explicit_part]->lambda_exponent = 0;
    fits[explicit_part]->biases = options.biases;
    fits[biases_part] = Fit{.method = Method::explicit_als, .iterations = 4, .solver_steps = 1};
  }
  return fits;
}

}  // namespace hibana::ml::detail
