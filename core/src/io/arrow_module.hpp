#pragma once

#include <string>

namespace hibana::detail {

/// The address of `symbol` in one of the modules that link Arrow. If there is none, an `InputError`
/// says that `feature` needs it.
const void* load_arrow_module(const std::string& feature, const char* file, const char* symbol);

}  // namespace hibana::detail
