#include "als/warm_start.hpp"

#include <algorithm>
#include <cmath>

#include "als/equations.hpp"
#include "parallel/team.hpp"

namespace hibana::ml::detail {
namespace {

std::optional<std::uint32_t> find(const Model& model, Side side, IdView id) {
  return side == user_side ? model.find_user(id) : model.find_item(id);
}

}  // namespace

Rounds<std::array<Known, 2>> count_known(Peer& peer, const RatingBlocks& ratings,
                                         const Model& model) {
  std::array<Known, 2> known;
  for (const Side side : both_sides) {
    const Block& block = block_of(ratings, side);
    Known mine;
    for (std::size_t row = 0; row < block.rows(); ++row) {
      if (!find(model, side, block.names[row])) continue;
      ++mine.rows;
      mine.ratings += block.ratings.length(row);
    }
    known[side].rows = co_await peer.sum(mine.rows);
    known[side].ratings = co_await peer.sum(mine.ratings);
  }
  co_return known;
}

void adopt_factors(int threads, const RatingBlocks& ratings, const Model& model, const Fit& fit,
                   AlsState& state) {
  // Some of the random start stays, since a factor that had faded to zero would never come back.
  constexpr float jitter = 0.1F;
  const Factors old = model.factors(fit.method).value();
  const bool biased = fit.method == Method::explicit_als;
  const double scale = biased ? rating_scale(model.summary()) : 1;
  // Under learnt regularisation, factors that fit only noise would grow from each model to the
  // next.
  const double kept = fit.lambda ? 1 : 0.5;
  const double shrink = kept / std::sqrt(scale);
  const std::size_t shared = std::min(fit.rank, old.fit.rank);

  for (const Side side : both_sides) {
    const Block& block = block_of(ratings, side);
    const FactorMatrix& stored = side == user_side ? old.users : old.items;
    for_each_share(threads, block.rows(), 1024, [&](Share share) {
      for (std::size_t row = share.begin; row < share.end; ++row) {
        float* const x = state.tables[side][row];
        for (float& factor : std::span(x, shared)) factor *= jitter;
        const auto found = find(model, side, block.names[row]);
        if (!found) continue;
        for (std::size_t k = 0; k < shared; ++k) {
          x[k] += static_cast<float>(stored[*found, k] * shrink);
        }
        if (!biased || !fit.biases) continue;
        x[fit.rank + side] = static_cast<float>(stored[*found, old.fit.rank + side] / scale);
      }
    });
  }
}

}  // namespace hibana::ml::detail
