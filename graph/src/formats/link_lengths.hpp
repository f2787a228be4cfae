#pragma once

#include "hibana/graph/atlas/draft.hpp"

namespace hibana::graph {

/// Gives each link the distance between its ends as its cost, in km to the metre.
void measure_links(AtlasDraft& draft);

}  // namespace hibana::graph
