// Explicit ALS fits the standardised ratings z as x'y, where a user's row ends in (bias, 1) and an
// item's in (1, bias). A user's equations, summed over the rated items, are
//
//     (sum y y'  +  diag(sum variance(y))  +  diag(penalty)) x  =  sum z y.
//
// With a given lambda the variances are zero and the penalty is lambda. Without one, this is
// variational Bayes with diagonal covariances: each entry of x has the variance noise / A[k][k],
// the penalty is noise * precision[k], and the noise and the precisions are estimated along the
// way. A factor that the ratings do not support gets a high precision and fades out.

#include <algorithm>
#include <cmath>

#include "als/objective.hpp"

namespace hibana::ml::detail {
namespace {

class ExplicitObjective final : public Objective {
 public:
  ExplicitObjective(const Fit& fit, const RatingSummary& summary)
      : fit_(fit),
        summary_(summary),
        scale_(rating_scale(summary)),
        rank_(fit.rank),
        width_(kernels::padded(rank_ + 2)) {}

  [[nodiscard]] std::size_t stride() const override { return 2 * width_; }

  [[nodiscard]] AlsState start(const RatingBlocks& ratings) const override {
    AlsState state{.tables = {FactorTable::for_block(ratings.users, width_, stride()),
                              FactorTable::for_block(ratings.items, width_, stride())},
                   .noise = 0.5F};
    state.tables[item_side].randomise(ratings.items, fit_.rank, 0.2F, fit_.seed);
    for (const Side side : {user_side, item_side}) {
      FactorTable& table = state.tables[side];
      for (std::size_t row = 0; row < table.own_rows; ++row) table[row][one_column(side)] = 1;
      // At first, x'y is expected to vary about as much as z does, whatever the rank.
      state.precisions[side].assign(rank_, std::sqrt(static_cast<float>(rank_)));
      state.precisions[side].resize(rank_ + 2, 5.0F);
    }
    return state;
  }

  Rounds<> prepare(Peer& /*peer*/, AlsState& /*state*/, Side /*side*/) override { co_return; }

  /// The second moment of each column, and then the expected squared error.
  [[nodiscard]] std::size_t sums() const override { return rank_ + 3; }

  void solve(AlsState& state, Side side, const RatedRow& row, Workspace& work,
             ExactSums& sums) const override {
    float error = standardise(summary_, row.values, work.targets.data());
    std::fill_n(work.weights.data(), row.values.size(), 1.0F);

    kernels::Rows fixed = state.tables[other(side)].factors();
    kernels::sum_moments({fixed.data, fixed.count, stride(), stride()}, row.columns,
                         work.moments.data());
    const float* const squares = work.moments.data();
    const float* const variances = squares + width_;

    const float lambda = fit_.lambda ? row_lambda(fit_, row.columns.size()) : 0;
    const auto penalty = [&](std::size_t k) {
      if (!fit_.lambda) return state.noise * state.precisions[side][k];
      return k < rank_ ? static_cast<float>(lambda / scale_) : lambda;  // In the units of z.
    };
    for (std::size_t k = 0; k < width_; ++k) {
      const bool free = k < rank_ || k == bias_column(side);
      work.diagonal[k] = variances[k] + (free ? penalty(k) : 0);
      work.preconditioner[k] = free ? 1 / (squares[k] + work.diagonal[k]) : 0;
    }

    float* const x = state.tables[side][row.slot];
    error += work.solve(fixed, row.columns, fit_.solver_steps, x);
    for (std::size_t k = 0; k < rank_ + 2; ++k) {
      if (k == one_column(side)) continue;
      const float variance = fit_.lambda ? 0 : state.noise * work.preconditioner[k];
      x[width_ + k] = variance;
      error += (variance * (squares[k] + variances[k])) - (penalty(k) * x[k] * x[k]);
      sums[k] += (x[k] * x[k]) + variance;
    }
    sums[rank_ + 2] += error;
  }

  /// The loss is the mean expected squared error, in the units of the ratings.
  double conclude(AlsState& state, Side side, const ExactSums& sums) override {
    constexpr double least = 1e-4;  // Ratings that fit exactly must not end the regularisation.
    const double rows = side == user_side ? summary_.users : summary_.items;
    const double error = sums.value(rank_ + 2) / static_cast<double>(summary_.ratings);
    for (std::size_t k = 0; k < rank_ + 2; ++k) {
      state.precisions[side][k] = static_cast<float>(1 / std::max(sums.value(k) / rows, least));
    }
    // Before the factors have grown, all that they will explain would pass for noise.
    if (state.iteration >= 3) state.noise = static_cast<float>(std::max(error, least));
    return error * scale_ * scale_;
  }

  void finish(AlsState& state) const override {
    for (const Side side : {user_side, item_side}) {
      FactorTable& table = state.tables[side];
      for (std::size_t row = 0; row < table.own_rows; ++row) {
        for (float& factor : std::span(table[row], rank_)) factor *= std::sqrt(scale_);
        table[row][bias_column(side)] *= scale_;
      }
    }
  }

 private:
  [[nodiscard]] std::size_t bias_column(Side side) const { return rank_ + side; }
  [[nodiscard]] std::size_t one_column(Side side) const { return rank_ + other(side); }

  Fit fit_;
  RatingSummary summary_;
  double scale_;
  std::size_t rank_;
  std::size_t width_;
};

}  // namespace

std::unique_ptr<Objective> explicit_objective(const Fit& fit, const RatingSummary& summary) {
  return std::make_unique<ExplicitObjective>(fit, summary);
}

}  // namespace hibana::ml::detail
