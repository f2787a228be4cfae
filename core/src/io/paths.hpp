#pragma once

#include <string>
#include <vector>

namespace hibana {

/// The files that `path` stands for, by the rules of `plan_text`. Never empty, unless `path` is a
/// folder with no parts.
[[nodiscard]] std::vector<std::string> list_files(const std::string& path);

}  // namespace hibana
