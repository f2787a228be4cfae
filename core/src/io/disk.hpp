#pragma once

#include <string>

namespace hibana::detail {

/// Waits until a file, or a folder's list of names, is on disk. Messages call it `name`. A
/// store sees to that by itself.
void sync_to_disk(const std::string& path, const std::string& name);

/// Removes a file or folder if it can, even while others add to it or remove it too.
void remove_tree(const std::string& path);

}  // namespace hibana::detail
