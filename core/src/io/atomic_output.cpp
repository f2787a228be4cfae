#include "hibana/io/atomic_output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <utility>

#include "hibana/errors.hpp"
#include "hibana/io/staged_outputs.hpp"
#include "io/disk.hpp"
#include "io/temporary_path.hpp"

namespace hibana {
namespace {

namespace fs = std::filesystem;
using detail::remove_tree;
using detail::sync_to_disk;  // New data must be on disk before old data is given up for it.

/// The staging paths in use. The mutex is also held while one of them takes its target's place.
struct Staged {
  std::mutex mutex;
  std::set<std::string> paths;
  /// Files that have no name, by the path in /proc that reaches each, with its descriptor.
  std::map<std::string, int> unnamed;
};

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
  remove_tree(staging);
  staged().paths.erase(staging);
}

std::string cannot_write(const std::string& name, int error = errno) {
  return name + ": cannot write: " + std::generic_category().message(error);
}

std::string already_exists(const std::string& name) {
  return name + ": already exists; remove it or choose another path";
}

/// An absolute path with links followed, so that a link's target is replaced and not the link.
std::string resolve(const std::string& path) {
  if (path.empty()) throw InputError("the output path is empty");
  std::error_code error;
  if (fs::is_other(path, error)) return path;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  if (error) throw InputError(cannot_write(path, error.value()));
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

/// A hidden name beside `target`, which readers of the folder skip.
fs::path hidden_beside(const fs::path& target) {
  std::random_device random;
  return target.parent_path() / (".hibana-" + std::to_string(random()) + std::to_string(random()));
}

std::string staging_for(const fs::path& target) {
  const std::scoped_lock lock(staged().mutex);
  return *staged().paths.insert(hidden_beside(target)).first;
}

/// A file beside `target` that has no name, so that nothing is left even of a process that is
/// killed. Where the file system has no such files, it is a hidden one.
std::string unnamed_staging_for(const fs::path& target) {
  const int descriptor = open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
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

/// Only a file with a name can replace another.
bool link_in_place(const std::string& unnamed, const fs::path& target) {
  const auto link = [&](const fs::path& name) {
    return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  };
  if (link(target)) return true;
  if (errno != EEXIST) return false;
  const fs::path hidden = hidden_beside(target);
  if (!link(hidden)) return false;
  if (std::rename(hidden.c_str(), target.c_str()) == 0) return true;
  const int error = errno;
  unlink(hidden.c_str());
  errno = error;
  return false;
}

/// Opens a file that is then empty. ext4 would flush a new one at its close, if it were truncated.
int open_empty(const std::string& path) {
  std::error_code error;
  const int truncate = fs::file_size(path, error) == 0 ? 0 : O_TRUNC;
  return open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | truncate, 0666);
}

std::string staging_for_file(const std::string& target, const std::string& name) {
  if (fs::is_directory(target) || name.ends_with('/')) throw InputError(cannot_write(name, EISDIR));
  if (fs::exists(target) && access(target.c_str(), W_OK) != 0) throw InputError(cannot_write(name));
  return fs::is_other(target) ? target : unnamed_staging_for(target);
}

/// Swaps two folders, in two steps on a file system such as NFS that cannot do it in one.
bool swap_folders(const std::string& staging, const std::string& target) {
  if (renameat2(AT_FDCWD, staging.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) == 0) {
    return true;
  }
  const std::string old = staging + "-old";
  if (errno != EINVAL || std::rename(target.c_str(), old.c_str()) != 0) return false;
  const bool placed = std::rename(staging.c_str(), target.c_str()) == 0;
  std::rename(old.c_str(), (placed ? staging : target).c_str());
  return placed;
}

}  // namespace

void abandon_staged_outputs() {
  staged().mutex.lock();
  for (const std::string& path : staged().paths) remove_tree(path);
}

detail::TemporaryPath::TemporaryPath(std::string path) : path_(std::move(path)) {
  const std::scoped_lock lock(staged().mutex);
  staged().paths.insert(path_);
}

detail::TemporaryPath::~TemporaryPath() { discard(path_); }

OutputFile::OutputFile(const std::string& path, const std::string& name)
    : name_(name.empty() ? path : name), descriptor_(open_empty(path)) {
  if (descriptor_ < 0) throw InputError(cannot_write(name_));
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) throw JobError(cannot_write(name_));
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void OutputFile::close() {
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) {
    throw JobError(cannot_write(name_));
  }
}

AtomicFile::AtomicFile(const std::string& path)
    : name_(path),
      target_(resolve(path)),
      staging_(staging_for_file(target_, name_)),
      file_(staging_, name_) {
  std::error_code error;
  if (const auto old = fs::status(target_, error); fs::is_regular_file(old)) {
    fs::permissions(staging_, old.permissions(), error);
  }
}

AtomicFile::~AtomicFile() {
  if (staging_ != target_) discard(staging_);
}

void AtomicFile::commit() {
  file_.close();
  if (staging_ == target_) return;
  if (fs::exists(target_)) sync_to_disk(staging_, name_);
  const std::scoped_lock lock(staged().mutex);
  const bool placed = staged().unnamed.contains(staging_)
                          ? link_in_place(staging_, target_)
                          : std::rename(staging_.c_str(), target_.c_str()) == 0;
  if (!placed) throw JobError(cannot_write(name_));
}

AtomicFolder::AtomicFolder(const std::string& path, IfExists if_exists)
    : name_(path), target_(resolve(path)), staging_(staging_for(target_)), if_exists_(if_exists) {
  if (fs::exists(target_) && (if_exists == IfExists::refuse || !fs::is_directory(target_))) {
    throw InputError(already_exists(name_));
  }
  std::error_code error;
  const fs::file_status old = fs::status(target_, error);
  fs::create_directories(fs::path(staging_).parent_path(), error);
  if (!error && mkdir(staging_.c_str(), fs::exists(old) ? 0700 : 0777) != 0) {
    throw InputError(cannot_write(name_));
  }
  if (!error && fs::exists(old)) {
    fs::permissions(staging_, old.permissions() | fs::perms::owner_all, error);
  }
  if (error) throw InputError(cannot_write(name_, error.value()));
}

AtomicFolder::~AtomicFolder() {
  // After a replacement, the old folder lies here.
  discard(staging_);
}

void AtomicFolder::commit() {
  const std::scoped_lock lock(staged().mutex);
  if (!fs::exists(target_)) {
    if (std::rename(staging_.c_str(), target_.c_str()) != 0) throw JobError(cannot_write(name_));
    return;
  }
  if (if_exists_ == IfExists::refuse) throw InputError(already_exists(name_));
  for (const auto& entry : fs::recursive_directory_iterator(staging_))
    sync_to_disk(entry.path(), name_);
  sync_to_disk(staging_, name_);
  if (!swap_folders(staging_, target_)) throw JobError(cannot_write(name_));
}

}  // namespace hibana
