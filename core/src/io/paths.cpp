#include "hibana/io/paths.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "storage/glob.hpp"
#include "storage/object_commit.hpp"

namespace hibana {
namespace {

bool is_hidden(const std::string& path) {
  const std::string name = path.substr(path.rfind('/') + 1);
  return name.starts_with('_') || name.starts_with('.');
}

/// The kind of table, if any, that keeps a log of which files under `folder` are current.
std::string_view logged_table(const std::string& folder) try {
  if (look_at(join_path(folder, "_delta_log"))) return "Delta Lake";
  if (look_at(join_path(folder, ".hoodie"))) return "Hudi";
  if (base_name(folder) != "data") return {};
  for (const FileFacts& entry : entries_of(join_path(parent_of(folder), "metadata"))) {
    if (entry.path.ends_with(".metadata.json")) return "Iceberg";
  }
  return {};
} catch (const InputError&) {
  return {};  // The user need not be allowed into the folders above the input.
}

bool is_in_commit(const std::string& folder) try {
  return detail::stand_in_for(folder).has_value();
} catch (const InputError&) {
  return false;
}

[[noreturn]] void refuse_commit(const std::string& given, const std::string& folder) {
  throw InputError(given + ": a job is putting " + folder + " in place, or died as it did; " +
                   "name that folder itself");
}

/// Refuses files that are not all that they seem, for the sake of a folder above them. `checked`
/// holds the folders that have passed.
void check_folders_above(const std::string& given, const std::string& inside, bool read_whole,
                         std::set<std::string>& checked) {
  for (std::string folder = canonical_path(inside); folder != "/"; folder = parent_of(folder)) {
    if (!checked.insert(folder).second) return;
    // Such a table keeps the files of rows that were deleted or changed.
    if (const std::string_view kind = logged_table(folder); !kind.empty()) {
      throw InputError(given + ": the " + std::string(kind) + " table in " + folder +
                       " may hold old rows among its files; export it as plain Parquet");
    }
    if (!std::exchange(read_whole, false) && is_in_commit(folder)) refuse_commit(given, folder);
  }
}

void add_folder(const std::string& folder, KeyFolders keyed, std::vector<std::string>& files) {
  std::vector<std::string> parts;
  for (const FileFacts& entry : entries_of(folder)) {
    if (keyed == KeyFolders::enter && entry.folder && is_key_folder(entry.path)) {
      // The folder that would stand for it has no key in its name.
      if (is_in_commit(entry.path)) refuse_commit(folder, entry.path);
      add_folder(entry.path, keyed, parts);
      continue;
    }
    if (is_hidden(entry.path)) continue;
    if (entry.folder) {
      throw InputError(folder + ": holds the folder " + base_name(entry.path) +
                       "; name the parts with a glob, such as '" + join_path(folder, "*/*") + "'");
    }
    parts.push_back(entry.path);
  }
  std::ranges::sort(parts);
  files.append_range(parts);
}

/// A local path that cannot be looked at counts as a file, so that opening it gives the reason.
std::optional<FileFacts> look_at_input(const std::string& path) {
  if (is_url(path)) return look_at(path);
  try {
    return file_system_for(path).look(path);
  } catch (const InputError&) {
    return FileFacts{.path = path};
  }
}

/// Adds the files behind a name or a glob, and says whether it matched anything.
bool add_matches(const std::string& pattern, KeyFolders keyed, std::vector<std::string>& files) {
  std::set<std::string> checked;
  if (const auto named = look_at_input(pattern)) {
    // Whoever names one file of a logged table gets what that file holds.
    if (named->folder) check_folders_above(pattern, pattern, true, checked);
    named->folder ? add_folder(pattern, keyed, files) : files.push_back(pattern);
    return true;
  }
  auto matches = detail::matches_of(pattern);
  std::erase_if(matches, [](const FileFacts& match) { return is_hidden(match.path); });
  std::ranges::sort(matches, {}, &FileFacts::path);
  std::string last;
  for (const FileFacts& match : matches) {
    const std::string folder = match.folder ? match.path : parent_of(absolute_path(match.path));
    if (std::exchange(last, folder) != folder) {
      check_folders_above(pattern, folder, match.folder, checked);
    }
    match.folder ? add_folder(match.path, keyed, files) : files.push_back(match.path);
  }
  return !matches.empty();
}

/// Cuts before each URL but the first, since no store need be asked for a name with one inside.
std::vector<std::string> split_before_urls(std::string_view list) {
  std::vector<std::string> pieces;
  for (const auto piece : std::views::split(list, ',')) {
    const std::string_view text(piece);
    if (pieces.empty() || is_url(text)) {
      pieces.emplace_back(text);
    } else {
      pieces.back().append(",").append(text);
    }
  }
  return pieces;
}

}  // namespace

bool is_key_folder(const std::filesystem::path& folder) {
  const std::string name = folder.filename();
  return name.contains('=') && !name.starts_with('=') && !name.starts_with('.');
}

std::vector<std::string> list_files(const std::string& path, KeyFolders keyed) {
  if (path.empty()) throw InputError("the input path is empty");
  std::vector<std::string> files;
  for (const std::string& list : split_before_urls(path)) {
    if (add_matches(list, keyed, files)) continue;
    for (const auto piece : std::views::split(list.empty() ? "," : std::string_view(list), ',')) {
      const std::string pattern(std::string_view{piece});
      if (pattern != list && add_matches(pattern, keyed, files)) continue;
      const bool is_glob = pattern.find_first_of("*?[{") != std::string::npos;
      throw InputError((pattern.empty() ? path : pattern) +
                       (is_glob ? ": no file matches" : ": no such file or folder"));
    }
  }
  return files;
}

}  // namespace hibana
