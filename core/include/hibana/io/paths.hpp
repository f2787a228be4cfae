#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace hibana {

/// What becomes of a folder's `key=value` folders, in which Hive and Spark lay out a table.
enum class KeyFolders : std::uint8_t { refuse, enter };

[[nodiscard]] bool is_key_folder(const std::filesystem::path& folder);

/// The files that `path` stands for, by the rules of `plan_text`. Never empty, unless `path` is a
/// folder with no parts.
[[nodiscard]] std::vector<std::string> list_files(const std::string& path,
                                                  KeyFolders keyed = KeyFolders::refuse);

}  // namespace hibana
