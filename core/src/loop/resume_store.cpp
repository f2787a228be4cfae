#include "loop/resume_store.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "cluster/secret.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/serial/hash.hpp"
#include "loop/checkpoint_files.hpp"
#include "loop/fingerprint.hpp"

namespace hibana::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view run_prefix = "hibana-run-";

/// A descriptor that holds a run's lock, or -1. The system drops the lock when its holder dies.
int try_lock(const std::string& run) {
  const int lock = open((run + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0) return lock;
  const int error = errno;
  close(lock);
  errno = error;
  return -1;
}

/// Checkpoints are trusted as the program's own memory is, so another user's are never taken.
bool is_of_this_user(const std::string& run) {
  struct stat status{};
  return lstat(run.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

bool is_committed(const FileFacts& checkpoint) {
  return !base_name(checkpoint.path).starts_with('.');
}

/// The run must have ended.
void remove_if_bare(const std::string& run) try {
  for (const FileFacts& loop : entries_of(run)) {
    if (loop.folder && std::ranges::any_of(entries_of(loop.path), is_committed)) return;
  }
  try_to_remove(run);
} catch (const Error&) {
  return;  // What cannot be listed may hold checkpoints.
}

void move_checkpoints(const std::string& theirs, const std::string& ours) try {
  FileSystem& storage = file_system_for(ours);
  for (const FileFacts& checkpoint : checkpoint_entries(theirs)) {
    if (!is_committed(checkpoint)) continue;
    storage.make_folder(ours);
    // It stays if two dead drivers had each made this one.
    if (!storage.rename(checkpoint.path, join_path(ours, base_name(checkpoint.path)))) {
      try_to_remove(checkpoint.path);
    }
  }
} catch (const Error&) {
  return;  // The loop starts afresh.
}

}  // namespace

// Cores and memory decide where operators spill, and so the order of a loop's input.
ResumeStore::ResumeStore(const std::string& directory, const ExecutorConfig& config)
    : directory_(absolute_path(directory)),
      seed_(hash_bytes(fmt::format("{} {} {}", config.cores, config.memory, build_id()))) {
  const std::string name = fmt::format("{}{}", run_prefix, random_token().substr(0, 16));
  own_ = join_path(directory_, name);
  if (is_url(directory_)) {
    file_system_for(own_).make_folder(own_);
    file_system_for(own_).make_private(own_);
    return;
  }
  // It gets its name only when it is locked, or another driver could take it for dead.
  const std::string hidden = join_path(directory_, '.' + name);
  std::error_code error;
  fs::create_directories(directory_, error);
  if (!error && (mkdir(hidden.c_str(), S_IRWXU) != 0 || (lock_ = try_lock(hidden)) < 0 ||
                 std::rename(hidden.c_str(), own_.c_str()) != 0)) {
    error.assign(errno, std::generic_category());
  }
  if (error) {
    if (lock_ >= 0) close(lock_);
    try_to_remove(hidden);
    throw InputError(fmt::format("{}: cannot write: {}; choose another hibana.checkpoint.dir",
                                 directory, error.message()));
  }
  inherit({});
}

ResumeStore::~ResumeStore() {
  if (lock_ >= 0) close(lock_);  // First, because NFS cannot remove a file that is open.
  if (std::uncaught_exceptions() > exceptions_) {
    remove_if_bare(own_);
  } else {
    try_to_remove(own_);
  }
}

std::uint64_t ResumeStore::fingerprint_of(const Plan& plan) const {
  return fingerprint(plan, seed_);
}

std::string ResumeStore::folder_for(std::uint64_t fingerprint) {
  const std::scoped_lock lock(mutex_);
  const std::string name = fmt::format("{:016x}-{}", fingerprint, ++loops_[fingerprint]);
  inherit(name);
  return own_ + '/' + name;
}

void ResumeStore::inherit(const std::string& loop_name) {
  for (const FileFacts& entry : checkpoint_entries(directory_)) {
    const std::string& run = entry.path;
    if (!base_name(run).starts_with(run_prefix) || base_name(run) == base_name(own_)) continue;
    const auto take = [&] {
      if (!loop_name.empty())
        move_checkpoints(join_path(run, loop_name), join_path(own_, loop_name));
    };
    if (is_url(run)) {
      take();  // The folder stays, since its driver may be about to write in it.
    } else if (const int lock = is_of_this_user(run) ? try_lock(run) : -1; lock >= 0) {
      take();
      close(lock);
      remove_if_bare(run);
    }
  }
}

}  // namespace hibana::detail
