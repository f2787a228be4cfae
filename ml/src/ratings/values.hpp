#pragma once

#include <optional>

#include "hibana/loop/peer.hpp"
#include "hibana/ml/summary.hpp"
#include "ratings/sparse_rows.hpp"
#include "ratings/table.hpp"

namespace hibana::ml::detail {

/// What the user and the table have said about the values.
struct ValueRules {
  std::optional<Values> values;
  std::optional<Duplicates> duplicates;
  Heading heading = Heading::silent;
};

/// Decides what the values mean, sorts each row by column, merges repeated pairs, and summarises
/// the values of all the partitions. The rows come in the input's order.
Rounds<RatingSummary> settle_values(Peer& peer, SparseRows& by_user, ValueRules rules);

/// The summary of some of the ratings that `whole` summarises.
Rounds<RatingSummary> summarise_part(Peer& peer, const SparseRows& by_user,
                                     const RatingSummary& whole);

}  // namespace hibana::ml::detail
