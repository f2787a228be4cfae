#pragma once

#include <vector>

#include "hibana/events.hpp"
#include "hibana/plan/node.hpp"

namespace hibana::detail {

/// What `explain` tells, as values: the node and its ancestors, parents first.
std::vector<event::LineageStep> lineage_steps(const Node& node);

}  // namespace hibana::detail
