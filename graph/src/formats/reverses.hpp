#pragma once

// Collective calls that look for rows in the opposite direction.

#include <cstdint>

#include "formats/link_rows.hpp"
#include "formats/pair_counts.hpp"

namespace hibana::graph {

/// Exact, at the price of a shuffle and a sort.
Rounds<PairCounts> count_pairs(Peer& peer, const LinkRows& rows);

/// Whether at least half of the rows, loops aside, have a reverse. A sample settles all but close
/// cases, and is the same sample on any layout.
Rounds<bool> look_directed(Peer& peer, const LinkRows& rows);

}  // namespace hibana::graph
