#pragma once

#include <string>

#include "hibana/files/parts.hpp"
#include "hibana/function_ref.hpp"
#include "hibana/io/atomic_output.hpp"

namespace hibana::detail {

/// Has `fill` write one attempt's file, under a name of its own that starts with `stem`, and
/// returns its path. Messages call it `name`. If the attempt fails, the file is removed.
/// On a store that cannot rename, the name is `stem` itself, since there only a whole file appears.
std::string write_draft(const std::string& stem, const std::string& name,
                        FunctionRef<void(OutputFile&)> fill);

/// As the `save_parts` of `hibana/files/parts.hpp`, with an ending on each part's name.
void save_parts(const NodePointer& node, std::string name, const std::string& folder,
                WritePart write, const std::string& ending);

}  // namespace hibana::detail
