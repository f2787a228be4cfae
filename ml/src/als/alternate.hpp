#pragma once

#include <optional>
#include <string>

#include "als/progress.hpp"
#include "als/state.hpp"
#include "hibana/ml/model.hpp"

namespace hibana::ml::detail {

struct FitRequest {
  Fit fit;
  /// Each iteration is published as a step of the loop with this name.
  std::string name;
  std::optional<Model> warm_start;
  ProgressOptions progress;
  /// Whether held-out ratings judge every iteration, or only the last.
  bool scores_each = true;
};

struct Fitted {
  /// With what came of it.
  Fit fit;
  /// The tables are in the form in which a model stores them.
  AlsState state;
};

/// Factorises the ratings. With some `held_out`, scores the fit on them, and stops once the score
/// has ceased to improve.
Rounds<Fitted> alternate(Peer& peer, const RatingBlocks& ratings, const FitRequest& request,
                         const SparseRows* held_out = nullptr);

}  // namespace hibana::ml::detail
