#pragma once

#include <optional>

#include "hibana/graph/operators/wiring.hpp"

namespace hibana::graph::detail {

/// Nothing if each edge has a reverse of its own. Otherwise a shard with the same vertices by the
/// same local ids, in which each one's edges are followed by the reverses of those into it.
Rounds<std::optional<Shard<None>>> both_ways(Peer& peer, operators::Wiring graph);

}  // namespace hibana::graph::detail
