#pragma once

#include "hibana/graph/atlas.hpp"

namespace hibana::graph {

/// Fills `out` and `in` from the arcs that are not closed.
void index_arcs(Atlas& atlas);

}  // namespace hibana::graph
