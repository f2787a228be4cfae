#pragma once

// The one shuffle of the ratings: to the owners of their users, and on to those of their items.

#include "hibana/loop/peer.hpp"
#include "ratings/blocks.hpp"
#include "ratings/cuts.hpp"
#include "ratings/entries.hpp"

namespace hibana::ml::detail {

/// The rows of this partition's users, each in the input's order.
Rounds<SparseRows> gather_users(Peer& peer, Runs runs, const Cuts& users);

/// The rows of this partition's items, each sorted by user. `by_user` must be sorted by item.
Rounds<SparseRows> gather_items(Peer& peer, const SparseRows& by_user, const Cuts& users,
                                const Cuts& items);

/// Rewrites the columns of `ratings` to slots of `other`, and tells the owners of the rows that it
/// imports, so that a factor row later goes only where it is needed.
Rounds<> plan_imports(Peer& peer, SparseRows& ratings, Block& other, const Cuts& cuts);

}  // namespace hibana::ml::detail
