#pragma once

#include <cstdint>

#include "hibana/loop/peer.hpp"
#include "ratings/blocks.hpp"

namespace hibana::ml::detail {

struct HeldOutBlocks {
  /// The same rows and slots as before, though a row may now be empty.
  RatingBlocks training;
  /// A row for each row of the block of users, with the same columns.
  SparseRows held_out;
};

/// Holds out about that fraction of the pairs, chosen by a hash of the seed, the user and the item.
Rounds<HeldOutBlocks> hold_out(Peer& peer, const RatingBlocks& ratings, double fraction,
                               std::uint64_t seed);

}  // namespace hibana::ml::detail
