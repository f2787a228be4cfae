#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "als/state.hpp"
#include "hibana/ml/fit.hpp"

namespace hibana::ml::detail {

/// Scores the factors of a running fit on held-out ratings, by the metric that `metric_of` names.
class Judge {
 public:
  virtual ~Judge() = default;
  virtual Rounds<double> score(Peer& peer, AlsState& state) = 0;
};

/// Throws `InputError` if there is nothing to judge by. The ratings must outlive the judge.
Rounds<std::unique_ptr<Judge>> make_judge(Peer& peer, Method method, const RatingBlocks& training,
                                          const SparseRows& held_out);

/// Whether `score` is better than `best` by enough to count.
[[nodiscard]] bool improves(Method method, double score, double best);

/// The place of the last score that improved on the best before it.
[[nodiscard]] std::size_t best_place(Method method, std::span<const double> scores);

[[nodiscard]] bool has_stalled(Method method, std::span<const double> scores);

}  // namespace hibana::ml::detail
