// The half of hibana/io/paths.hpp that takes paths apart and joins them.

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "storage/local.hpp"

namespace hibana {
namespace {

/// Only a local root keeps its slash.
std::string_view without_end_slashes(std::string_view path) {
  const std::size_t least = std::max<std::size_t>(url_root(path).size(), 1);
  while (path.size() > least && path.ends_with('/')) path.remove_suffix(1);
  return path;
}

}  // namespace

bool is_url(std::string_view path) {
  const auto in_scheme = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '+' || c == '-';
  };
  const auto end = std::ranges::find_if_not(path, in_scheme);
  return end != path.begin() && std::string_view(end, path.end()).starts_with("://");
}

bool is_remote(std::string_view path) { return is_url(path) && !path.starts_with("file:"); }

std::string_view url_root(std::string_view path) {
  return is_url(path) ? path.substr(0, path.find('/', path.find(':') + 3)) : std::string_view();
}

std::string absolute_path(const std::string& path) {
  if (is_url(path)) return is_remote(path) ? path : detail::local_path(path);
  std::error_code ignored;  // Whatever uses the path next reports it.
  return std::filesystem::absolute(detail::local_path(path), ignored);
}

std::string canonical_path(const std::string& path) {
  return file_system_for(path).canonical(path);
}

bool is_same_place(const std::string& one, const std::string& other) {
  const std::string first = canonical_path(one);
  const std::string second = canonical_path(other);
  std::error_code ignored;
  return first == second ||
         (!is_url(first) && !is_url(second) && std::filesystem::equivalent(first, second, ignored));
}

std::string join_path(std::string_view folder, std::string_view name) {
  const bool parted = folder.empty() || (folder.ends_with('/') && folder != url_root(folder));
  return std::string(folder).append(parted ? "" : "/").append(name);
}

std::string parent_of(std::string_view path) {
  path = without_end_slashes(path);
  if (path == url_root(path)) return std::string(path);
  return std::string(without_end_slashes(path.substr(0, path.rfind('/') + 1)));
}

std::string base_name(std::string_view path) {
  path = without_end_slashes(path).substr(url_root(path).size());
  return std::string(path.substr(path.rfind('/') + 1));
}

}  // namespace hibana
