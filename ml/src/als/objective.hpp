#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "als/equations.hpp"
#include "als/factor_table.hpp"
#include "hibana/ml/fit.hpp"
#include "kernels/solve.hpp"
#include "parallel/exact_sum.hpp"

namespace hibana::ml::detail {

enum Side : std::uint8_t { user_side, item_side };

constexpr Side other(Side side) { return side == user_side ? item_side : user_side; }

/// Everything that an iteration changes, and so what a checkpoint holds.
struct AlsState {
  int iteration = 0;
  std::array<FactorTable, 2> tables;
  /// What explicit ALS learns about its regularisation.
  std::array<std::vector<float>, 2> precisions;
  float noise = 0;
};

/// One thread's room for setting up and solving a row.
struct Workspace {
  Workspace(std::size_t width, std::size_t longest_row)
      : weights(longest_row),
        targets(longest_row),
        diagonal(width),
        preconditioner(width),
        moments(2 * width),
        scratch(kernels::solver_scratch_rows * width) {}

  /// Solves the system that the first four members describe. Returns x'Ax - 2b'x.
  float solve(kernels::Rows fixed, std::span<const std::uint32_t> columns, int steps, float* x) {
    return kernels::solve_row({.fixed = fixed,
                               .columns = columns,
                               .weights = weights.data(),
                               .targets = targets.data(),
                               .diagonal = diagonal.data(),
                               .preconditioner = preconditioner.data()},
                              steps, x, scratch.data());
  }

  Array<float> weights;
  Array<float> targets;
  Array<float> diagonal;
  Array<float> preconditioner;
  Array<float> moments;
  Array<float> scratch;
};

/// One user's or one item's ratings.
struct RatedRow {
  std::size_t slot = 0;
  std::span<const std::uint32_t> columns;
  std::span<const float> values;
};

/// What sets one kind of ALS apart. `alternate` does the rest.
class Objective {
 public:
  virtual ~Objective() = default;

  /// Floats in a row of a factor table.
  [[nodiscard]] virtual std::size_t stride() const = 0;
  [[nodiscard]] virtual AlsState start(const RatingBlocks& ratings) const = 0;

  /// Before the rows of `side` are solved, and before the other side's are sent out.
  virtual Rounds<> prepare(Peer& peer, AlsState& state, Side side) = 0;

  /// How many sums `solve` adds to.
  [[nodiscard]] virtual std::size_t sums() const = 0;
  /// Improves one row of `side` with the other side fixed. Called from many threads.
  virtual void solve(AlsState& state, Side side, const RatedRow& row, Workspace& work,
                     ExactSums& sums) const = 0;
  /// Takes the sums over all the rows of `side`. After the items, returns the iteration's loss.
  virtual double conclude(AlsState& state, Side side, const ExactSums& sums) = 0;

  /// Puts the own rows into the form in which a model stores them.
  virtual void finish(AlsState& state) const = 0;
};

[[nodiscard]] std::unique_ptr<Objective> implicit_objective(const Fit& fit,
                                                            const RatingSummary& summary);
[[nodiscard]] std::unique_ptr<Objective> explicit_objective(const Fit& fit,
                                                            const RatingSummary& summary);

}  // namespace hibana::ml::detail
