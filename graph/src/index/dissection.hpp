#pragma once

#include <optional>

#include "hibana/graph/index.hpp"
#include "index/topology.hpp"

namespace hibana::graph::cch {

/// The nodes in the order in which to contract them, or nothing if a separator is too wide.
[[nodiscard]] std::optional<std::vector<NodeId>> dissect(const Topology& graph,
                                                         const IndexOptions& options);

}  // namespace hibana::graph::cch
