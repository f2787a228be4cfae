// One process at a time works on a cache, so executors that start together fetch a bundle once.
// Whoever runs a bundle holds a shared lock on its folder.

#include "nodes/bundle_cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>
#include <functional>
#include <map>
#include <ranges>

#include "cluster/bundle.hpp"
#include "cluster/descriptor.hpp"
#include "io/disk.hpp"

namespace hibana::detail {
namespace {

namespace fs = std::filesystem;

bool is_digest(const std::string& text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == text.npos;
}

void require_private(const Descriptor& folder, const std::string& name) {
  struct stat status{};
  if (fstat(folder.get(), &status) != 0 || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw InputError(name + ": another user can write to it, so it is no safe cache of programs");
  }
}

void remove_oldest(const std::string& cache) {
  constexpr int kept = 8;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> bundles;
  for (const auto& entry : fs::directory_iterator(cache)) {
    if (is_digest(entry.path().filename())) bundles.emplace(entry.last_write_time(), entry.path());
  }
  for (const fs::path& old : bundles | std::views::values | std::views::drop(kept)) {
    const Descriptor folder(open(old.c_str(), O_RDONLY | O_CLOEXEC), old);
    if (flock(folder.get(), LOCK_EX | LOCK_NB) != 0) continue;
    fs::rename(old, cache + "/unfinished");  // Half a bundle must never bear its name.
    remove_tree(cache + "/unfinished");
  }
}

}  // namespace

std::string cached_bundle(const std::string& cache, const std::string& digest,
                          FunctionRef<void(const std::string&)> fetch) {
  if (!is_digest(digest)) throw JobError("the driver gave no digest of its program");
  fs::create_directories(fs::absolute(cache).parent_path());
  mkdir(cache.c_str(), S_IRWXU);
  const Descriptor turn(open(cache.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), cache);
  require_private(turn, cache);
  TEMP_FAILURE_RETRY(flock(turn.get(), LOCK_EX));

  std::string bundle = cache + '/' + digest;
  const std::string unfinished = cache + "/unfinished";
  remove_tree(unfinished);
  if (!fs::exists(bundle)) {
    fetch(unfinished);
    if (Bundle(unfinished).digest() != digest) throw JobError("the program was damaged on its way");
    fs::rename(unfinished, bundle);
  }
  flock(open(bundle.c_str(), O_RDONLY), LOCK_SH);  // It stays open across `exec`.
  fs::last_write_time(bundle, fs::file_time_type::clock::now());
  remove_oldest(cache);
  return bundle;
}

}  // namespace hibana::detail
