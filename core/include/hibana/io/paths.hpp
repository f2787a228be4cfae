#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace hibana {

// These take a local path or a URL, whose `//` `std::filesystem` would spoil. A URL's characters
// all stand for themselves: there are no `%` codes, and `?` is a wildcard.

/// Whether it starts with `SCHEME://`.
[[nodiscard]] bool is_url(std::string_view path);
/// Whether it is a URL, and not `file://`.
[[nodiscard]] bool is_remote(std::string_view path);
/// `SCHEME://HOST` of a URL, and else nothing.
[[nodiscard]] std::string_view url_root(std::string_view path);
/// What means the same in any working folder. A `file://` URL becomes a local path.
[[nodiscard]] std::string absolute_path(const std::string& path);
/// Absolute, with links followed, and with no `.`, `..` or slash at the end. It need not exist.
[[nodiscard]] std::string canonical_path(const std::string& path);
/// Whether both lead to one file or folder, or would if it existed.
[[nodiscard]] bool is_same_place(const std::string& one, const std::string& other);
[[nodiscard]] std::string join_path(std::string_view folder, std::string_view name);
/// The folder in which it lies. That of a root is the root, and that of a bare name is empty.
[[nodiscard]] std::string parent_of(std::string_view path);
/// Its last name, whether or not a slash follows. A root has none.
[[nodiscard]] std::string base_name(std::string_view path);

/// What becomes of a folder's `key=value` folders, in which Hive and Spark lay out a table.
enum class KeyFolders : std::uint8_t { refuse, enter };

[[nodiscard]] bool is_key_folder(const std::filesystem::path& folder);

/// The files that `path` stands for, by the rules of `plan_text`. Never empty, unless `path` is a
/// folder with no parts.
[[nodiscard]] std::vector<std::string> list_files(const std::string& path,
                                                  KeyFolders keyed = KeyFolders::refuse);

}  // namespace hibana
