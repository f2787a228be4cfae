#pragma once

#include <string>
#include <vector>

#include "hibana/io/file_system.hpp"

namespace hibana::detail {

/// What a local path or a URL with `*`, `?`, `[]` or `{}` matches, in any order. Only
/// `path` and `folder` are filled.
std::vector<FileFacts> matches_of(const std::string& pattern);

}  // namespace hibana::detail
