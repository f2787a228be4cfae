#include "hibana/io/paths.hpp"

#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <ranges>
#include <span>

#include "hibana/errors.hpp"

namespace hibana {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('_') || name.starts_with('.');
}

/// Such a table keeps the files of rows that were deleted or changed, and only its log knows which.
void refuse_table_log(const std::string& folder) {
  std::error_code ignored;
  const bool is_delta = fs::exists(fs::path(folder) / "_delta_log", ignored);
  if (!is_delta && !fs::exists(fs::path(folder) / ".hoodie", ignored)) return;
  throw InputError(folder + ": is a " + (is_delta ? "Delta Lake" : "Hudi") +
                   " table, whose files may hold old rows; export it as plain Parquet");
}

void add_folder(const std::string& folder, KeyFolders keyed, std::vector<std::string>& files) {
  refuse_table_log(folder);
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
  for (const std::string& match : matches) {
    if (fs::is_directory(match, error)) {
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
