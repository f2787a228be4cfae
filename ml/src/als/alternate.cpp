// Alternating least squares. With the item factors fixed, each user's factors are the solution of a
// small linear system of their own, and so are each item's with the user factors fixed. Every
// partition runs this loop over its blocks, and between half-steps only factor rows travel.

#include "als/alternate.hpp"

#include <algorithm>

#include "hibana/errors.hpp"
#include "hibana/stopwatch.hpp"
#include "parallel/global_sums.hpp"

namespace hibana::ml::detail {
namespace {

const Block& block_of(const RatingBlocks& ratings, Side side) {
  return side == user_side ? ratings.users : ratings.items;
}

Rounds<double> half_step(Peer& peer, const RatingBlocks& ratings, Objective& objective,
                         AlsState& state, Side side) {
  co_await objective.prepare(peer, state, side);
  co_await share_factors(peer, block_of(ratings, other(side)), state.tables[other(side)]);

  const SparseRows& rows = block_of(ratings, side).ratings;
  std::size_t longest = 0;
  for (std::size_t row = 0; row < rows.rows(); ++row) longest = std::max(longest, rows.length(row));
  std::vector<Workspace> workspaces;
  for (int i = 0; i < peer.threads(); ++i)
    workspaces.emplace_back(state.tables[side].width, longest);

  const auto solve_rows = [&](Share share, ExactSums& sums) {
    for (std::size_t row = share.begin; row < share.end; ++row) {
      objective.solve(state, side, {row, rows.columns_of(row), rows.values_of(row)},
                      workspaces[share.thread], sums);
    }
  };
  const ExactSums sums = co_await global_sums(peer, objective.sums(), rows.rows(), 16, solve_rows);
  co_return objective.conclude(state, side, sums);
}

}  // namespace

Rounds<AlsState> alternate(Peer& peer, const RatingBlocks& ratings, const Fit& fit,
                           std::string name) {
  const auto objective = fit.method == Method::implicit_als
                             ? implicit_objective(fit, ratings.summary)
                             : explicit_objective(fit, ratings.summary);
  const std::size_t slots = ratings.users.slots() + ratings.items.slots();
  const std::size_t in_transit = 2 * ratings.users.imports.size();
  peer.require_memory(
      ratings.bytes() + ((slots + in_transit) * objective->stride() * sizeof(float)), name);

  AlsState state = objective->start(ratings);
  peer.restore(state);
  while (state.iteration < fit.iterations) {
    const Stopwatch watch;
    co_await half_step(peer, ratings, *objective, state, user_side);
    const double loss = co_await half_step(peer, ratings, *objective, state, item_side);
    if (!std::isfinite(loss)) {
      throw JobError(name + " overflowed; raise --lambda, lower --alpha or scale the values down");
    }
    ++state.iteration;

    if (peer.index() == 0) {
      peer.publish(
          event::LoopStep{name, state.iteration, {{"loss", loss}, {"seconds", watch.seconds()}}});
    }
    co_await peer.checkpoint(state);
  }
  objective->finish(state);
  co_return state;
}

}  // namespace hibana::ml::detail
