#pragma once

#include "hibana/graph/atlas.hpp"

namespace hibana::graph {

/// In an atlas with one arc for each link, pairs opposite arcs: those with the same name first,
/// then the rest in file order.
void tie_cables(Atlas& atlas);

}  // namespace hibana::graph
