#include "hibana/io/atomic_output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <utility>

#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "io/disk.hpp"
#include "io/staged_paths.hpp"
#include "storage/hidden.hpp"
#include "storage/local.hpp"
#include "storage/object_commit.hpp"

namespace hibana {
namespace {

namespace fs = std::filesystem;
using detail::discard;
using detail::hidden_beside;
using detail::staged;
using detail::staging_for;
using detail::sync_to_disk;  // New data must be on disk before old data is given up for it.

std::string cannot_write(const std::string& name, int error = errno) {
  return detail::cannot_write(name, error);
}

std::string already_exists(const std::string& name) {
  return name + ": already exists; remove it or choose another path";
}

/// An absolute path with links followed, so that a link's target is replaced and not the link.
std::string resolve(const std::string& path) {
  if (path.empty()) throw InputError("the output path is empty");
  if (is_remote(path)) {
    std::string url = canonical_path(path);
    if (url == url_root(url)) throw InputError(path + ": cannot write: name a place inside it");
    return url;
  }
  std::string local = detail::local_path(path);
  std::error_code error;
  if (fs::is_other(local, error)) return local;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(local), error);
  if (error) throw InputError(cannot_write(path, error.value()));
  return resolved.has_filename() ? resolved : resolved.parent_path();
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

/// On a store that cannot rename, a file appears whole anyway.
std::string staging_for_url(const std::string& target, const std::string& name) {
  FileSystem& storage = file_system_for(target);
  if (name.ends_with('/') || is_folder(target)) throw InputError(cannot_write(name, EISDIR));
  storage.make_folder(parent_of(target));
  return storage.renames() ? staging_for(target) : target;
}

/// There, a folder inside one that is itself staged need not be copied twice.
std::string staging_for_folder(const std::string& target) {
  if (!file_system_for(target).renames()) {
    const std::scoped_lock lock(staged().mutex);
    if (staged().paths.contains(parent_of(target))) return target;
  }
  return staging_for(target);
}

std::string staging_for_file(const std::string& target, const std::string& name) {
  if (is_url(target)) return staging_for_url(target, name);
  if (fs::is_directory(target) || name.ends_with('/')) throw InputError(cannot_write(name, EISDIR));
  if (fs::exists(target) && access(target.c_str(), W_OK) != 0) throw InputError(cannot_write(name));
  return fs::is_other(target) ? target : detail::unnamed_staging_for(target);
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

/// Under the lock. Returns false if the place is taken.
bool place_at_url(const std::string& staging, const std::string& target, IfExists if_exists) {
  FileSystem& storage = file_system_for(target);
  if (!storage.renames()) {
    staged().paths.erase(staging);  // It may have to outlast this process.
    return detail::commit_objects(staging, target, if_exists);
  }
  if (if_exists == IfExists::refuse) return storage.rename(staging, target);
  storage.replace(staging, target);
  return true;
}

}  // namespace

OutputFile::OutputFile(const std::string& path, const std::string& name)
    : writer_(is_remote(path) ? file_system_for(path).create(path)
                              : detail::create_local(path, name.empty() ? path : name)) {}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
  if (!writer_) throw JobError("a file cannot be written once it is closed");
  writer_->write(bytes);
}

void OutputFile::close() {
  if (const auto writer = std::move(writer_)) writer->close();
}

AtomicFile::AtomicFile(const std::string& path)
    : name_(path),
      target_(resolve(path)),
      staging_(staging_for_file(target_, name_)),
      file_(staging_, name_) {
  if (is_url(target_)) return;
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
  if (!is_url(target_) && fs::exists(target_)) sync_to_disk(staging_, name_);
  const std::scoped_lock lock(staged().mutex);
  if (is_url(target_)) return file_system_for(target_).replace(staging_, target_);
  const bool placed = staged().unnamed.contains(staging_)
                          ? link_in_place(staging_, target_)
                          : std::rename(staging_.c_str(), target_.c_str()) == 0;
  if (!placed) throw JobError(cannot_write(name_));
}

AtomicFolder::AtomicFolder(const std::string& path, IfExists if_exists)
    : name_(path), target_(resolve(path)), if_exists_(if_exists) {
  if (const auto old = look_at(target_); old && (if_exists == IfExists::refuse || !old->folder)) {
    throw InputError(already_exists(name_));
  }
  staging_ = staging_for_folder(target_);
  if (is_url(target_)) {
    file_system_for(target_).make_folder(staging_);
    return;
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
  if (staging_ != target_) discard(staging_);
}

void AtomicFolder::commit() {
  if (staging_ == target_) return;
  const std::scoped_lock lock(staged().mutex);
  if (is_url(target_)) {
    if (!place_at_url(staging_, target_, if_exists_)) throw InputError(already_exists(name_));
    return;
  }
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
