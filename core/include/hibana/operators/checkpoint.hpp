#pragma once

#include <string>

#include "hibana/plan/node.hpp"

namespace hibana::detail {

/// `checkpoint_dataset` under a folder of the caller's choice. Gives the place of the files, or
/// nothing if the dataset was checkpointed before.
std::string checkpoint_in(const std::string& parent, const NodePointer& node, const Paging& paging);

}  // namespace hibana::detail
