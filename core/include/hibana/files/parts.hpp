#pragma once

#include <string>
#include <string_view>

#include "hibana/plan/node.hpp"

namespace hibana::detail {

/// Appends to a file with no buffer, so give it pieces that are `worth_writing`.
using ByteSink = FunctionRef<void(std::string_view)>;
inline constexpr std::size_t worth_writing = std::size_t{1} << 16U;

/// Turns a task's partition into the bytes of a file.
using WritePart = Closure<void(Task&, ByteSink)>;

/// Runs the job `name`, which makes a new folder with a part for each partition and `_SUCCESS`.
/// The folder appears whole or not at all, with one attempt's file for each part.
void save_parts(const NodePointer& node, std::string name, const std::string& folder,
                WritePart write);

}  // namespace hibana::detail
