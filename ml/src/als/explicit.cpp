// Explicit ALS fits the standardised ratings z as x'y, where a user's row ends in (bias, 1) and an
// item's in (1, bias). A user's equations, summed over the rated items, are
//
//     (sum y y'  +  diag(sum variance(y))  +  diag(penalty)) x  =  sum z y.
//
// With a given lambda the variances are zero and the penalty is lambda. Without one, this is
// variational Bayes with diagonal covariances: each entry of x has the variance noise / A[k][k],
// the penalty is noise * precision[k], and the noise and the precisions are learnt.
//
// The textbook estimates give up on weak factors, so there are two changes. A precision stops where
// a factor that fits only noise just fades, which for rows of length n is near sqrt(n / noise). And
// the noise leaves out variance(x) variance(y), or each faded factor would add to it.

#include <algorithm>
#include <cmath>

#include "als/objective.hpp"
#include "parallel/global_sums.hpp"

namespace hibana::ml::detail {
namespace {

/// The mean length of the row in which a rating lies.
Rounds<double> usual_length(Peer& peer, const SparseRows& rows, std::uint64_t ratings) {
  std::uint64_t squares = 0;
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    squares += rows.length(row) * rows.length(row);
  }
  co_return static_cast<double>(co_await peer.sum(squares)) / static_cast<double>(ratings);
}

class ExplicitObjective final : public Objective {
 public:
  ExplicitObjective(const Fit& fit, const RatingSummary& summary, bool warm)
      : fit_(fit),
        summary_(summary),
        warm_(warm),
        scale_(rating_scale(summary)),
        rank_(fit.rank),
        width_(kernels::padded(rank_ + 2)) {}

  [[nodiscard]] std::size_t stride() const override { return 2 * width_; }

  Rounds<AlsState> start(Peer& peer, const RatingBlocks& ratings) override {
    const double per_user = co_await usual_length(peer, ratings.users.ratings, summary_.ratings);
    const double per_item = co_await usual_length(peer, ratings.items.ratings, summary_.ratings);
    length_ = std::sqrt(per_user * per_item);

    AlsState state{.tables = {FactorTable::for_block(ratings.users, width_, stride()),
                              FactorTable::for_block(ratings.items, width_, stride())},
                   .noise = 0.7};
    state.tables[item_side].randomise(ratings.items, fit_, fit_.nonnegative ? 0.6F : 0.2F);
    // The factors past these start faded, and grow only where the ratings call for them.
    const std::size_t eager = fit_.lambda ? rank_ : std::min<std::size_t>(rank_, 30);
    for (const Side side : both_sides) {
      FactorTable& table = state.tables[side];
      for (std::size_t row = 0; row < table.own_rows; ++row) {
        for (std::size_t k = eager; k < rank_; ++k) table[row][k] *= 0.1F;
        table[row][one_column(side)] = 1;
        if (!fit_.biases) table[row][bias_column(side)] = float(held_bias(side) / scale_);
      }
      // A warm fit is too short for factors that were let grow on noise to fade again.
      state.precisions[side].assign(warm_ ? 0 : eager, 0.5 * std::sqrt(length_));
      state.precisions[side].resize(rank_, highest_precision(state.noise));
      state.precisions[side].resize(rank_ + 2, 5);
    }
    co_return state;
  }

  Rounds<> prepare(Peer& /*peer*/, AlsState& state, Side side) override {
    penalties_.assign(width_, 0);
    for (std::size_t k = 0; k < rank_ + 2; ++k) {
      const double per_lambda = k < rank_ ? std::min(1 / scale_, 1e12) : 1;  // In the units of z.
      const double penalty = fit_.lambda ? per_lambda : state.noise * state.precisions[side][k];
      if (k < rank_ || (fit_.biases && k == bias_column(side)))
        penalties_[k] = static_cast<float>(penalty);
    }
    co_return;
  }

  /// The second moment of each column, and then the expected squared error.
  [[nodiscard]] std::size_t sums() const override { return rank_ + 3; }

  void solve(AlsState& state, Side side, const RatedRow& row, Workspace& work,
             ExactSums& sums) const override {
    float error = standardise(summary_, row.values, work.targets.data());
    std::fill_n(work.weights.data(), row.values.size(), 1.0F);

    float* const x = state.tables[side][row.slot];
    work.begin(state.tables[other(side)].factors(), row.columns);
    const kernels::Survey& survey = work.survey(x);
    const float* const squares = survey.squares;
    const float* const penalties = penalties_.data();
    const float lambda = fit_.lambda ? row_lambda(fit_, row.columns.size()) : 1;
    for (std::size_t k = 0; k < width_; ++k) {
      work.diagonal[k] = survey.variances[k] + (lambda * penalties[k]);
      work.preconditioner[k] = penalties[k] > 0 ? 1 / (squares[k] + work.diagonal[k]) : 0;
    }

    error += work.solve(x);
    const float noise = fit_.lambda ? 0 : static_cast<float>(state.noise);
    for (std::size_t k = 0; k < rank_ + 2; ++k) {
      const bool on_bound = fit_.nonnegative && k < rank_ && x[k] == 0;
      const float variance = x[width_ + k] = on_bound ? 0 : noise * work.preconditioner[k];
      error += (variance * squares[k]) - (lambda * penalties[k] * x[k] * x[k]);
      sums[k] += (x[k] * x[k]) + variance;
    }
    sums[rank_ + 2] += error;
  }

  /// The loss is the mean expected squared error, in the units of the ratings.
  double conclude(AlsState& state, Side side, const ExactSums& sums) override {
    const double rows = side == user_side ? summary_.users : summary_.items;
    const double error = sums.value(rank_ + 2) / static_cast<double>(summary_.ratings);
    // Before the factors have grown, all that they will explain would pass for noise.
    if (warm_ || state.iterations() >= 3) state.noise = std::max(error, least_variance);
    for (std::size_t k = 0; k < rank_ + 2; ++k) {
      double& precision = state.precisions[side][k];
      precision = 1 / std::max(sums.value(k) / rows, least_variance);
      if (k < rank_) precision = std::min(precision, highest_precision(state.noise));
    }
    return error * scale_ * scale_;
  }

  Rounds<std::optional<Learnt>> finish(Peer& peer, const RatingBlocks& ratings,
                                       AlsState& state) const override {
    for (const Side side : both_sides) {
      FactorTable& table = state.tables[side];
      for (std::size_t row = 0; row < table.own_rows; ++row) {
        for (float& factor : std::span(table[row], rank_)) factor *= std::sqrt(scale_);
        float& bias = table[row][bias_column(side)];
        bias = static_cast<float>(fit_.biases ? bias * scale_ : held_bias(side));
      }
    }
    if (fit_.lambda) co_return std::nullopt;
    co_return co_await learnt(peer, ratings.items.ratings, state);
  }

 private:
  [[nodiscard]] std::size_t bias_column(Side side) const { return rank_ + side; }
  [[nodiscard]] std::size_t one_column(Side side) const { return rank_ + other(side); }
  /// In a fit without biases, the items' cancel the mean.
  [[nodiscard]] double held_bias(Side side) const { return side == item_side ? -summary_.mean : 0; }
  [[nodiscard]] double highest_precision(double noise) const {
    // A factor that cannot change sign needs about twice the size to explain as much.
    return (fit_.nonnegative ? 0.55 : 1.05) * std::sqrt(length_ / noise);
  }

  Rounds<Learnt> learnt(Peer& peer, const SparseRows& by_item, AlsState& state) const {
    const auto add = [&](Share share, ExactSums& sums) {
      for (std::size_t row = share.begin; row < share.end; ++row) {
        const float* const variances = state.tables[item_side][row] + width_;
        const auto length = static_cast<double>(by_item.length(row));
        for (std::size_t k = 0; k <= rank_; ++k) sums[k] += length * variances[k];
      }
    };
    const ExactSums sums = co_await global_sums(peer, rank_ + 1, by_item.rows(), 1024, add);
    Learnt result;
    for (std::size_t k = 0; k <= rank_; ++k) {
      const double unit = k < rank_ ? scale_ : 1;
      result.for_a_user.push_back(unit * state.noise * state.precisions[user_side][k]);
      result.for_a_rating.push_back(unit * sums.value(k) / static_cast<double>(summary_.ratings));
    }
    co_return result;
  }

  Fit fit_;
  RatingSummary summary_;
  bool warm_;
  double scale_;
  std::size_t rank_;
  std::size_t width_;
  double length_ = 0;
  /// For the side that is being solved, and in a fit with a lambda, as a multiple of the row's.
  /// Zero for an entry that is held constant.
  std::vector<float> penalties_;
};

}  // namespace

std::unique_ptr<Objective> explicit_objective(const Fit& fit, const RatingSummary& summary,
                                              bool warm) {
  return std::make_unique<ExplicitObjective>(fit, summary, warm);
}

}  // namespace hibana::ml::detail
