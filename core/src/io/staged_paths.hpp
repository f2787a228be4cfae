#pragma once

// What this process has staged, so that a signal can remove it.

#include <map>
#include <mutex>
#include <set>
#include <string>

namespace hibana::detail {

/// The staging paths in use. The mutex is also held while one of them takes its target's place.
struct Staged {
  std::mutex mutex;
  std::set<std::string> paths;
  /// Files that have no name, by the path in /proc that reaches each, with its descriptor.
  std::map<std::string, int> unnamed;
};

Staged& staged();

/// A new hidden name beside `target`.
std::string staging_for(const std::string& target);
/// A file beside `target` that has no name, so that nothing is left even of a process that is
/// killed. Where the file system has no such files, it is a hidden one.
std::string unnamed_staging_for(const std::string& target);

/// Removes what lies there, if it is still staged.
void discard(const std::string& staging);

}  // namespace hibana::detail
