#pragma once

#include <string>
#include <vector>

#include "hibana/files/lines.hpp"

namespace hibana::detail {

/// The lines that `command` prints when it is fed what `write` makes of a partition.
NodePointer make_pipe(const NodePointer& parent, WritePart write, std::vector<std::string> command);

}  // namespace hibana::detail
