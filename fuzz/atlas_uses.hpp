#pragma once

#include "hibana/graph/atlas.hpp"

namespace hibana::fuzz {

/// Looks vertices up, names links, finds a route and closes a link, as the commands do.
void use_atlas(graph::Atlas atlas);

}  // namespace hibana::fuzz
