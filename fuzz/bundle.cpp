#include "bundle.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/scratch_folder.hpp"

namespace hibana::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view boundary = "\n@@ ";

/// Takes what comes before `mark` from the front of `text`, and drops the mark.
std::string take_until(std::string_view& text, std::string_view mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(taken.size() + mark.size(), text.size()));
  return std::string(taken);
}

bool is_plain(const std::string& name) {
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-./").contains(static_cast<char>(c));
  };
  return !name.empty() && name.size() <= 40 && name[0] != '/' && !name.contains("..") &&
         std::ranges::all_of(name, is_allowed);
}

const testing::ScratchFolder& scratch() {
  static const testing::ScratchFolder folder;
  return folder;
}

}  // namespace

Bundle unpack(std::string_view input) {
  Bundle files;
  if (input.starts_with(boundary.substr(1))) {
    input.remove_prefix(boundary.size() - 1);
  } else {
    files.push_back({"input", take_until(input, boundary)});
  }
  while (files.empty() || !input.empty()) {
    files.push_back({take_until(input, "\n"), take_until(input, boundary)});
    if (!is_plain(files.back().name)) throw InputError("a bundle's file needs a plain name");
  }
  return files;
}

std::string pack(const Bundle& files) {
  std::string input;
  for (const auto& [name, bytes] : files) input.append(boundary).append(name + '\n' + bytes);
  return input.erase(0, 1);
}

Bundle read_folder(const std::string& folder) {
  Bundle files;
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(folder, absent)) {
    if (!entry.is_regular_file()) continue;
    std::ostringstream bytes;
    bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    files.push_back({entry.path().lexically_relative(folder), std::move(bytes).str()});
  }
  std::ranges::sort(files, {}, &File::name);
  return files;
}

std::string lay_out(const Bundle& files) {
  for (const auto& entry : fs::directory_iterator(scratch().path())) fs::remove_all(entry.path());
  add_files(files);
  return scratch().path();
}

void add_files(const Bundle& files) try {
  for (const auto& [name, bytes] : files) scratch().write(name, bytes);
} catch (const fs::filesystem_error& error) {
  throw InputError(error.what());  // One name is both a file's and a folder's.
}

}  // namespace hibana::fuzz
