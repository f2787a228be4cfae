// Implicit ALS (Hu, Koren and Volinsky, 2008) minimises, over every pair of user and item,
//
//     sum c (p - x'y)^2  +  sum lambda_u |x|^2  +  sum lambda_i |y|^2
//
// where an unrated pair has confidence c = 1 and preference p = 0. A user's equations are then
//
//     (Y'Y + lambda_u I + sum (c - 1) y y') x  =  sum c p y         summed over the rated items.
//
// Turning both sides by one rotation changes no score and no loss, so each half-step first turns
// them to the eigenvectors of Y'Y. That makes Y'Y diagonal: it costs the solver nothing, and its
// inverse is so good a preconditioner that two steps of conjugate gradient are enough.
// Non-negative factors cannot be turned, so their solver takes Y'Y whole.

#include <algorithm>
#include <cmath>

#include "als/eigenbasis.hpp"
#include "als/objective.hpp"
#include "kernels/products.hpp"
#include "parallel/global_sums.hpp"

namespace hibana::ml::detail {
namespace {

/// The upper triangle of Y'Y over the own rows of every partition.
Rounds<std::vector<double>> global_gram(Peer& peer, const FactorTable& table, std::size_t rank) {
  std::vector<Array<float>> squares(peer.threads(), Array<float>(table.width * table.width, 0.0F));
  const auto add_group = [&](Share group, ExactSums& sums) {
    float* square = squares[group.thread].data();
    kernels::gram(table.factors().slice(group.begin, group.end - group.begin), square);
    ExactSum* sum = &sums[0];
    for (std::size_t i = 0; i < rank; ++i) {
      for (std::size_t j = i; j < rank; ++j) *sum++ += square[(i * table.width) + j];
    }
  };
  const std::size_t entries = rank * (rank + 1) / 2;
  const ExactSums sums = co_await global_sums(peer, entries, table.own_rows, row_group, add_group);
  std::vector<double> triangle(entries);
  std::ranges::transform(sums.sums, triangle.begin(), &ExactSum::value);
  co_return triangle;
}

class ImplicitObjective final : public Objective {
 public:
  ImplicitObjective(const Fit& fit, const RatingSummary& summary)
      : fit_(fit), summary_(summary), width_(kernels::padded(fit.rank)) {}

  [[nodiscard]] std::size_t stride() const override { return width_; }

  Rounds<AlsState> start(Peer& /*peer*/, const RatingBlocks& ratings) override {
    AlsState state{.tables = {FactorTable::for_block(ratings.users, width_, width_),
                              FactorTable::for_block(ratings.items, width_, width_)}};
    state.tables[item_side].randomise(ratings.items, fit_, 0.01F);
    co_return state;
  }

  Rounds<> prepare(Peer& peer, AlsState& state, Side side) override {
    const auto gram = co_await global_gram(peer, state.tables[other(side)], fit_.rank);
    if (fit_.nonnegative) {
      gram_.assign(width_, 0);
      square_.assign(width_ * width_, 0);
      auto entry = gram.begin();
      for (int i = 0; i < fit_.rank; ++i) {
        for (int j = i; j < fit_.rank; ++j) square_[(i * width_) + j] = float(*entry++);
      }
      co_return;
    }
    Eigenbasis basis = eigenbasis(gram, fit_.rank, width_);
    const kernels::Rows rotation{basis.vectors.data(), width_, width_, width_};
    for (FactorTable& table : state.tables) {
      for_each_share(peer.threads(), table.own_rows, 256, [&](Share share) {
        kernels::transform(table[share.begin], share.end - share.begin, rotation);
      });
    }
    gram_ = std::move(basis.values);
  }

  [[nodiscard]] std::size_t sums() const override { return 2; }

  void solve(AlsState& state, Side side, const RatedRow& row, Workspace& work,
             ExactSums& sums) const override {
    // sum c p^2, the part of the loss that x does not change
    const float constant =
        weigh_values(fit_, summary_, row.values, work.weights.data(), work.targets.data());
    const float lambda = row_lambda(fit_, row.columns.size());
    // A direction that the other side hardly spans holds rounding noise, not to be magnified.
    const float floor = 1e-5F * gram_.front();
    for (std::size_t k = 0; k < width_; ++k) {
      work.diagonal[k] = gram_[k] + lambda;
      work.preconditioner[k] = 1 / (gram_[k] + lambda + floor);
    }

    float* const x = state.tables[side][row.slot];
    work.begin(state.tables[other(side)].factors(), row.columns);
    sums[row_losses] += constant + work.solve(x, square_.data());
    float norm = 0;
#pragma omp simd reduction(+ : norm)
    for (std::size_t k = 0; k < width_; ++k) norm += x[k] * x[k];
    sums[penalties] += lambda * norm;
  }

  /// The items' losses cover every pair and their own penalty, and lack only the users' penalty.
  double conclude(AlsState& /*state*/, Side side, const ExactSums& sums) override {
    if (side == user_side) user_penalty_ = sums.value(penalties);
    return sums.value(row_losses) + user_penalty_;
  }

  Rounds<std::optional<Learnt>> finish(Peer& /*peer*/, const RatingBlocks& /*ratings*/,
                                       AlsState& /*state*/) const override {
    co_return std::nullopt;
  }

 private:
  enum Sum : std::uint8_t { row_losses, penalties };

  Fit fit_;
  RatingSummary summary_;
  std::size_t width_;
  // The fixed side's Y'Y is the sum of a diagonal and, if the fit is non-negative, a square.
  std::vector<float> gram_;
  std::vector<float> square_;
  double user_penalty_ = 0;
};

}  // namespace

std::unique_ptr<Objective> implicit_objective(const Fit& fit, const RatingSummary& summary) {
  return std::make_unique<ImplicitObjective>(fit, summary);
}

}  // namespace hibana::ml::detail
