#include "hibana/io/paths.hpp"

#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <ranges>
#include <span>
#include <utility>

#include "hibana/errors.hpp"

namespace hibana {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('_') || name.starts_with('.');
}

/// The kind of table, if any, that keeps a log of which files under `folder` are current.
std::string_view logged_table(const fs::path& folder) {
  std::error_code ignored;
  if (fs::exists(folder / "_delta_log", ignored)) return "Delta Lake";
  if (fs::exists(folder / ".hoodie", ignored)) return "Hudi";
  if (folder.filename() != "data") return {};
  for (const auto& entry : fs::directory_iterator(folder.parent_path() / "metadata", ignored)) {
    if (entry.path().string().ends_with(".metadata.json")) return "Iceberg";
  }
  return {};
}

/// Such a table keeps the files of rows that were deleted or changed, and only its log knows which.
void refuse_table_log(const std::string& given, const fs::path& inside) {
  std::error_code ignored;
  for (fs::path folder = fs::canonical(inside, ignored); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (const std::string_view kind = logged_table(folder); !kind.empty()) {
      throw InputError(given + ": the " + std::string(kind) + " table in " + folder.string() +
                       " may hold old rows among its files; export it as plain Parquet");
    }
  }
}

void add_folder(const std::string& folder, KeyFolders keyed, std::vector<std::string>& files) {
  std::error_code error;
  std::vector<std::string> parts;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (keyed == KeyFolders::enter && is_key_folder(entry.path()) && entry.is_directory()) {
      add_folder(entry.path(), keyed, parts);
      continue;
    }
    if (is_hidden(entry.path())) continue;
    if (entry.is_directory()) {
      throw InputError(folder + ": holds the folder " + entry.path().filename().string() +
                       "; name the parts with a glob, such as '" +
                       (fs::path(folder) / "*/*").string() + "'");
    }
    parts.push_back(entry.path());
  }
  if (error) throw InputError(folder + ": " + error.message());
  std::ranges::sort(parts);
  files.append_range(parts);
}

std::vector<std::string> expand(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> release(&found, globfree);
  glob(pattern.c_str(), GLOB_BRACE | GLOB_NOSORT, nullptr, &found);
  std::vector<std::string> matches;
  for (const char* match : std::span(found.gl_pathv, found.gl_pathc)) {
    if (!is_hidden(match)) matches.emplace_back(match);
  }
  std::ranges::sort(matches);
  return matches;
}

/// Adds the files behind a name or a glob, and says whether it matched anything.
bool add_matches(const std::string& pattern, KeyFolders keyed, std::vector<std::string>& files) {
  std::error_code error;
  // A path that cannot be looked at counts as present, so that opening it gives the reason.
  // One that is too long to be a path may be a list.
  const bool present = fs::status(pattern, error).type() != fs::file_type::not_found &&
                       error != std::errc::filename_too_long;
  const auto matches = present ? std::vector{pattern} : expand(pattern);
  fs::path checked;
  for (const std::string& match : matches) {
    const bool is_folder = fs::is_directory(match, error);
    // Whoever names one file of such a table gets what that file holds.
    const fs::path folder = is_folder ? fs::path(match) : fs::absolute(match).parent_path();
    if ((is_folder || !present) && std::exchange(checked, folder) != folder) {
      refuse_table_log(pattern, folder);
    }
    if (is_folder) {
      add_folder(match, keyed, files);
    } else {
      files.push_back(match);
    }
  }
  return !matches.empty();
}

}  // namespace

bool is_key_folder(const fs::path& folder) {
  const std::string name = folder.filename();
  return name.contains('=') && !name.starts_with('=') && !name.starts_with('.');
}

std::vector<std::string> list_files(const std::string& path, KeyFolders keyed) {
  if (path.empty()) throw InputError("the input path is empty");
  std::vector<std::string> files;
  if (add_matches(path, keyed, files)) return files;
  for (const auto piece : std::views::split(path, ',')) {
    const std::string pattern(std::string_view{piece});
    if (!add_matches(pattern, keyed, files)) {
      const bool is_glob = pattern.find_first_of("*?[{") != std::string::npos;
      throw InputError((pattern.empty() ? path : pattern) +
                       (is_glob ? ": no file matches" : ": no such file or folder"));
    }
  }
  return files;
}

}  // namespace hibana
