// The baseline that explicit ALS is judged against: the model of explicit.cpp at rank 0. A row then
// has one unknown, so it needs no solver, and one pass that reads one number for each rating.

#include <algorithm>

#include "als/objective.hpp"

namespace hibana::ml::detail {
namespace {

/// A row's bias is in the column with the number of its side.
class BiasesObjective final : public Objective {
 public:
  explicit BiasesObjective(const RatingSummary& summary) : summary_(summary) {}

  [[nodiscard]] std::size_t stride() const override { return kernels::line; }

  Rounds<AlsState> start(Peer& /*peer*/, const RatingBlocks& ratings) override {
    co_return AlsState{.tables = {FactorTable::for_block(ratings.users, stride(), stride()),
                                  FactorTable::for_block(ratings.items, stride(), stride())},
                       .precisions = {std::vector(1, 5.0), std::vector(1, 5.0)},
                       .noise = 1};
  }

  Rounds<> prepare(Peer& /*peer*/, AlsState& /*state*/, Side /*side*/) override { co_return; }

  [[nodiscard]] std::size_t sums() const override { return 3; }

  void solve(AlsState& state, Side side, const RatedRow& row, Workspace& work,
             ExactSums& sums) const override {
    standardise(summary_, row.values, work.targets.data());
    const float* const others = state.tables[other(side)].factors().data + other(side);
    float total = 0;
    float squares = 0;
    for (std::size_t j = 0; j < row.columns.size(); ++j) {
      const float rest = work.targets[j] - others[row.columns[j] * kernels::line];
      total += rest;
      squares += rest * rest;
    }
    const auto length = static_cast<double>(row.columns.size());
    const double weight = length + (state.noise * state.precisions[side].front());
    const double bias = total / weight;
    const double variance = state.noise / weight;
    state.tables[side][row.slot][side] = static_cast<float>(bias);
    sums[moments] += (bias * bias) + variance;
    sums[doubts] += length * variance;
    sums[errors] += squares + (bias * ((length * bias) - (2 * total)));
  }

  double conclude(AlsState& state, Side side, const ExactSums& sums) override {
    const double rows = side == user_side ? summary_.users : summary_.items;
    state.precisions[side].front() = 1 / std::max(sums.value(moments) / rows, least_variance);
    if (side == user_side) {
      user_doubts_ = sums.value(doubts);
      return 0;
    }
    const double error = (sums.value(errors) + sums.value(doubts) + user_doubts_) /
                         static_cast<double>(summary_.ratings);
    state.noise = std::max(error, least_variance);
    return error * rating_scale(summary_) * rating_scale(summary_);
  }

  Rounds<std::optional<Learnt>> finish(Peer& /*peer*/, const RatingBlocks& /*ratings*/,
                                       AlsState& state) const override {
    for (const Side side : both_sides) {
      FactorTable& table = state.tables[side];
      for (std::size_t row = 0; row < table.own_rows; ++row) {
        table[row][side] *= rating_scale(summary_);
        table[row][other(side)] = 1;
      }
    }
    co_return std::nullopt;
  }

 private:
  enum Sum : std::uint8_t { moments, doubts, errors };

  RatingSummary summary_;
  double user_doubts_ = 0;
};

}  // namespace

std::unique_ptr<Objective> biases_objective(const RatingSummary& summary) {
  return std::make_unique<BiasesObjective>(summary);
}

}  // namespace hibana::ml::detail
