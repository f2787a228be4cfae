#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <span>

#include "als/equations.hpp"
#include "als/state.hpp"
#include "hibana/ml/fit.hpp"
#include "kernels/nonnegative.hpp"
#include "kernels/solve.hpp"
#include "parallel/exact_sum.hpp"

namespace hibana::ml::detail {

/// One thread's room for setting up and solving a row.
class alignas(64) Workspace {
 public:
  Workspace(const Fit& fit, std::size_t width, std::size_t longest_row)
      : weights(longest_row),
        targets(longest_row),
        diagonal(width),
        preconditioner(width),
        sums_(3 * width),
        gathered_(fit.method == Method::explicit_als ? std::min(longest_row * width, most_gathered)
                                                     : 0),
        places_(std::from_range, std::views::iota(std::size_t{0}, gathered_.size() / width)),
        steps_(fit.solver_steps),
        bounded_(fit.nonnegative ? fit.rank : 0),
        scratch_(width * (bounded_ > 0 ? kernels::nonnegative_scratch_rows(width)
                                       : kernels::solver_scratch_rows)) {}

  /// Begins a row, whose system the public members are to describe.
  void begin(kernels::Rows fixed, std::span<const std::uint32_t> columns) {
    system_ = {.fixed = fixed,
               .columns = columns,
               .weights = weights.data(),
               .targets = targets.data(),
               .diagonal = diagonal.data(),
               .preconditioner = preconditioner.data()};
  }

  /// Needs only the weights and targets. If the rated rows fit here, the solver's passes then run
  /// in order over a copy of them.
  const kernels::Survey& survey(const float* x) {
    const std::size_t width = system_.fixed.width;
    const std::size_t count = system_.columns.size();
    survey_ = {.squares = sums_.data(),
               .variances = sums_.data() + width,
               .gradient = sums_.data() + (2 * width),
               .copies = count <= places_.size() ? gathered_.data() : nullptr};
    kernels::survey_row(system_, x, survey_);
    system_.survey = &survey_;
    if (survey_.copies != nullptr) {
      system_.fixed = {survey_.copies, count, width, width};
      system_.columns = std::span(places_).first(count);
    }
    return survey_;
  }

  /// Improves `x` and returns x'Ax - 2b'x. Only a non-negative fit may have a `square` to add to A.
  float solve(float* x, const float* square = nullptr) {
    if (bounded_ == 0) return kernels::solve_row(system_, steps_, x, scratch_.data());
    return kernels::solve_nonnegative(system_, square, bounded_, steps_, x, scratch_.data());
  }

  Array<float> weights;
  Array<float> targets;
  Array<float> diagonal;
  Array<float> preconditioner;

 private:
  static constexpr std::size_t most_gathered = 1 << 21;

  kernels::RowSystem system_;
  kernels::Survey survey_;
  Array<float> sums_;
  Array<float> gathered_;
  Array<std::uint32_t> places_;
  int steps_;
  std::size_t bounded_;
  Array<float> scratch_;
};

/// One user's or one item's ratings.
struct RatedRow {
  std::size_t slot = 0;
  std::span<const std::uint32_t> columns;
  std::span<const float> values;
};

/// Ratings that fit exactly must not end the regularisation that is learnt from them.
inline constexpr double least_variance = 1e-4;

/// What sets one kind of ALS apart. `alternate` does the rest.
class Objective {
 public:
  virtual ~Objective() = default;

  /// Floats in a row of a factor table.
  [[nodiscard]] virtual std::size_t stride() const = 0;
  virtual Rounds<AlsState> start(Peer& peer, const RatingBlocks& ratings) = 0;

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
  virtual Rounds<std::optional<Learnt>> finish(Peer& peer, const RatingBlocks& ratings,
                                               AlsState& state) const = 0;
};

[[nodiscard]] std::unique_ptr<Objective> implicit_objective(const Fit& fit,
                                                            const RatingSummary& summary);
/// A `warm` fit starts with factors that already explain the ratings.
[[nodiscard]] std::unique_ptr<Objective> explicit_objective(const Fit& fit,
                                                            const RatingSummary& summary,
                                                            bool warm);
[[nodiscard]] std::unique_ptr<Objective> biases_objective(const RatingSummary& summary);

}  // namespace hibana::ml::detail
