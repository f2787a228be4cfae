// Alternating least squares. With the item factors fixed, each user's factors are the solution of a
// small linear system of their own, and so are each item's with the user factors fixed. Every
// partition runs this loop over its blocks, and between half-steps only factor rows travel.

#include "als/alternate.hpp"

#include <algorithm>
#include <cmath>

#include "als/objective.hpp"
#include "als/validation.hpp"
#include "als/warm_start.hpp"
#include "hibana/errors.hpp"
#include "hibana/ml/train.hpp"
#include "hibana/stopwatch.hpp"
#include "parallel/global_sums.hpp"

namespace hibana::ml::detail {
namespace {

std::unique_ptr<Objective> objective_of(const FitRequest& request, const RatingSummary& summary) {
  const Fit& fit = request.fit;
  if (fit.method == Method::implicit_als) return implicit_objective(fit, summary);
  if (fit.rank == 0) return biases_objective(summary);
  return explicit_objective(fit, summary, request.warm_start.has_value());
}

/// Solves the users and then the items. Returns the loss.
Rounds<double> iterate(Peer& peer, const RatingBlocks& ratings, const Fit& fit,
                       Objective& objective, AlsState& state) {
  double loss = 0;
  for (const Side side : both_sides) {
    co_await objective.prepare(peer, state, side);
    co_await share_factors(peer, block_of(ratings, other(side)), state.tables[other(side)]);

    const SparseRows& rows = block_of(ratings, side).ratings;
    std::vector<Workspace> workspaces;
    for (int i = 0; i < peer.threads(); ++i) {
      workspaces.emplace_back(fit, state.tables[side].width, rows.longest());
    }
    const auto solve = [&](Share share, ExactSums& sums) {
      for (std::size_t row = share.begin; row < share.end; ++row) {
        objective.solve(state, side, {row, rows.columns_of(row), rows.values_of(row)},
                        workspaces[share.thread], sums);
      }
    };
    const ExactSums sums = co_await global_sums(peer, objective.sums(), rows.rows(), 16, solve);
    loss = objective.conclude(state, side, sums);
  }
  co_return loss;
}

Rounds<AlsState> first_state(Peer& peer, const RatingBlocks& ratings, const FitRequest& request,
                             Objective& objective) {
  AlsState state = co_await objective.start(peer, ratings);
  if (!request.warm_start) co_return state;
  adopt_factors(peer.threads(), ratings, *request.warm_start, request.fit, state);
  if (!request.fit.lambda) {
    // A model has no variances or precisions. An iteration that moves no factor finds them again.
    Fit motionless = request.fit;
    motionless.solver_steps = 0;
    co_await iterate(peer, ratings, motionless, objective, state);
  }
  co_return state;
}

[[noreturn]] void throw_overflow(const std::string& name) {
  throw JobError(name + " overflowed; raise --lambda, lower --alpha or scale the values down");
}

}  // namespace

Rounds<Fitted> alternate(Peer& peer, const RatingBlocks& ratings, const FitRequest& request,
                         const SparseRows* held_out) {
  const auto& [fit, name, warm_start, progress_options, scores_each] = request;
  const auto objective = objective_of(request, ratings.summary);
  const std::size_t slots = ratings.users.slots() + ratings.items.slots();
  const std::size_t copies = held_out != nullptr ? 2 : 1;
  peer.require_memory((copies * ratings.bytes()) + (slots * objective->stride() * sizeof(float)),
                      name);

  std::unique_ptr<Judge> judge;
  if (held_out != nullptr) judge = co_await make_judge(peer, fit.method, ratings, *held_out);
  Progress progress(peer, ratings, held_out, name, progress_options);
  AlsState state = co_await first_state(peer, ratings, request, *objective);
  if (!peer.restore(state)) co_await progress.resume(state);

  while (state.iterations() < fit.iterations && !has_stalled(fit.method, state.scores)) {
    const Stopwatch watch;
    const double loss = co_await iterate(peer, ratings, fit, *objective, state);
    if (!std::isfinite(loss)) throw_overflow(name);
    state.losses.push_back(loss);
    const bool scored = judge && (scores_each || state.iterations() == fit.iterations);
    if (scored) state.scores.push_back(co_await judge->score(peer, state));

    event::LoopStep step{name, state.iterations(), {{"loss", loss}, {"seconds", watch.seconds()}}};
    step.last_step = fit.iterations;
    if (scored) step.values.emplace_back(metric_of(fit.method), state.scores.back());
    if (peer.index() == 0) peer.publish(std::move(step));
    co_await peer.checkpoint(state);
    co_await progress.save_if_due(state);
  }

  Fit outcome = fit;
  outcome.losses = state.losses;
  outcome.learnt = co_await objective->finish(peer, ratings, state);
  if (!std::ranges::all_of(state.tables, &FactorTable::is_finite)) throw_overflow(name);
  co_return Fitted{std::move(outcome), std::move(state)};
}

}  // namespace hibana::ml::detail
