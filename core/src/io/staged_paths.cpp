#include "io/staged_paths.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <utility>

#include "hibana/io/file_system.hpp"
#include "hibana/io/staged_outputs.hpp"
#include "io/temporary_path.hpp"
#include "storage/hidden.hpp"

namespace hibana {
namespace detail {

Staged& staged() {
  // Never destroyed, since a signal may come while the program exits.
  static auto* const all = new Staged;
  return *all;
}

void discard(const std::string& staging) {
  const std::scoped_lock lock(staged().mutex);
  if (const auto file = staged().unnamed.extract(staging)) {
    close(file.mapped());
    return;
  }
  if (staged().paths.erase(staging) > 0) try_to_remove(staging);
}

std::string staging_for(const std::string& target) {
  const std::scoped_lock lock(staged().mutex);
  return *staged().paths.insert(hidden_beside(target)).first;
}

std::string unnamed_staging_for(const std::string& target) {
  const int descriptor = open(parent_of(target).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0) return staging_for(target);
  std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  if (access(path.c_str(), W_OK) != 0) {
    close(descriptor);
    return staging_for(target);
  }
  const std::scoped_lock lock(staged().mutex);
  staged().unnamed[path] = descriptor;
  return path;
}

TemporaryPath::TemporaryPath(std::string path) : path_(std::move(path)) {
  const std::scoped_lock lock(staged().mutex);
  staged().paths.insert(path_);
}

TemporaryPath::~TemporaryPath() { discard(path_); }

}  // namespace detail

void abandon_staged_outputs() {
  detail::staged().mutex.lock();
  for (const std::string& path : detail::staged().paths) try_to_remove(path);
}

}  // namespace hibana
