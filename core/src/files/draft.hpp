#pragma once

#include <string>

#include "hibana/function_ref.hpp"
#include "hibana/io/atomic_output.hpp"

namespace hibana::detail {

/// Has `fill` write one attempt's file, under a name of its own that starts with `stem`, and
/// returns its path. Messages call it `name`. If the attempt fails, the file is removed.
std::string write_draft(const std::string& stem, const std::string& name,
                        FunctionRef<void(OutputFile&)> fill);

}  // namespace hibana::detail
