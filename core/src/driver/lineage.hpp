#pragma once

// What the engine may ask of a node, beyond `plan/node.hpp`.

#include <memory>
#include <vector>

#include "plan/plan.hpp"

namespace hibana::detail {

std::shared_ptr<const Step> step_of(const Node& node);
std::vector<NodePointer> parents_of(const Node& node);

/// From now on the node is computed by `read` and has no parents. It keeps `files` alive, whose
/// bytes hash to `contents`. A second call does nothing, since jobs may be reading the first files.
void cut_lineage(Node& node, Stream read, std::shared_ptr<void> files, std::uint64_t contents);
bool lineage_is_cut(const Node& node);

}  // namespace hibana::detail
