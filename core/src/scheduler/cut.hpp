#pragma once

#include <map>
#include <vector>

#include "scheduler/board.hpp"

namespace hibana::detail {

/// For each cache, how many of a root's stages have found a partition of it gone.
using Misses = std::map<NodeId, int>;

struct Cut {
  Stage stage;                  ///< Without its id.
  std::vector<NodeId> missing;  ///< The shuffles and loops that it reads and that are not whole.
  bool fills_cache = false;
};

/// Walks down from `root` through narrow steps, as far as shuffles, loops and whole caches.
///
/// A cache that has been missed is no longer relied on: the stage gets the steps to remake it. If
/// that does not help, the stage is told of no holder, so it cannot miss again.
Cut cut_stage(Board& board, NodeId root, const Misses& misses);

}  // namespace hibana::detail
