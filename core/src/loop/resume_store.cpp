#include "loop/resume_store.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <vector>

#include "cluster/secret.hpp"
#include "hibana/errors.hpp"
#include "hibana/serial/hash.hpp"
#include "io/disk.hpp"
#include "loop/fingerprint.hpp"

namespace hibana::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view run_prefix = "hibana-run-";

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    entries.push_back(at->path());
  }
  return entries;
}

/// A descriptor that holds a run's lock, or -1. The system drops the lock when its holder dies.
int try_lock(const fs::path& run) {
  const int lock = open((run / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0) return lock;
  const int error = errno;
  close(lock);
  errno = error;
  return -1;
}

/// Checkpoints are trusted as the program's own memory is, so another user's are never taken.
bool is_run_of_this_user(const fs::path& path) {
  struct stat status{};
  return path.filename().native().starts_with(run_prefix) && lstat(path.c_str(), &status) == 0 &&
         S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/// For a run that has ended.
void remove_if_bare(const fs::path& run) {
  for (const fs::path& loop : entries_of(run)) {
    for (const fs::path& checkpoint : entries_of(loop)) {
      if (!checkpoint.filename().native().starts_with('.')) return;
    }
  }
  remove_tree(run);
}

}  // namespace

// Cores and memory decide where operators spill, and so the order of a loop's input.
ResumeStore::ResumeStore(const std::string& directory, const ExecutorConfig& config)
    : directory_(fs::absolute(directory)),
      seed_(hash_bytes(fmt::format("{} {} {}", config.cores, config.memory, build_id()))) {
  const std::string name = fmt::format("{}{}", run_prefix, random_token().substr(0, 16));
  own_ = fs::path(directory_) / name;
  // It gets its name only when it is locked, or another driver could take it for dead.
  const fs::path hidden = fs::path(directory_) / ('.' + name);
  std::error_code error;
  fs::create_directories(directory_, error);
  if (!error && (mkdir(hidden.c_str(), S_IRWXU) != 0 || (lock_ = try_lock(hidden)) < 0 ||
                 std::rename(hidden.c_str(), own_.c_str()) != 0)) {
    error.assign(errno, std::generic_category());
  }
  if (error) {
    if (lock_ >= 0) close(lock_);
    remove_tree(hidden);
    throw InputError(fmt::format("{}: cannot write: {}; choose another hibana.checkpoint.dir",
                                 directory, error.message()));
  }
  inherit({});
}

ResumeStore::~ResumeStore() {
  close(lock_);  // First, because NFS cannot remove a file that is open.
  if (std::uncaught_exceptions() > exceptions_) {
    remove_if_bare(own_);
  } else {
    remove_tree(own_);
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
  for (const fs::path& run : entries_of(directory_)) {
    if (run == own_ || !is_run_of_this_user(run)) continue;
    const int lock = try_lock(run);
    if (lock < 0) continue;
    if (!loop_name.empty()) {
      const fs::path ours = fs::path(own_) / loop_name;
      std::error_code error;
      for (const fs::path& checkpoint : entries_of(run / loop_name)) {
        fs::create_directory(ours, error);
        fs::rename(checkpoint, ours / checkpoint.filename(), error);
        // Two dead drivers had each made this one.
        if (error == std::errc::directory_not_empty) remove_tree(checkpoint);
      }
    }
    close(lock);
    remove_if_bare(run);
  }
}

}  // namespace hibana::detail
