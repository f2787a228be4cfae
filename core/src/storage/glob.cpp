// The C library matches URLs too, through functions that stand in for its own, so a pattern means
// the same everywhere.

#include "storage/glob.hpp"

#include <dirent.h>
#include <glob.h>
#include <sys/stat.h>

#include <cerrno>
#include <exception>
#include <map>
#include <memory>
#include <span>

#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"

namespace hibana::detail {
namespace {

/// The functions have no argument through which to reach this.
struct Search {
  std::string root;
  std::exception_ptr failure = nullptr;
  std::map<std::string, bool> listed = {};  ///< Whether each is a folder, which saves asking.
};
thread_local Search* search = nullptr;

struct Listing {
  std::vector<FileFacts> entries;
  /// A `dirent`, whose name may be longer than the type says.
  std::vector<dirent> current;
};

/// No exception may pass through the library.
auto guarded(auto action, decltype(action()) failed) noexcept {
  try {
    if (!search->failure) return action();
  } catch (...) {
    search->failure = std::current_exception();
  }
  errno = EIO;
  return failed;
}

void* open_listing(const char* folder) {
  const auto list = [&] {
    auto entries = entries_of(search->root + folder);
    for (const FileFacts& entry : entries) {
      search->listed[join_path(search->root + folder, base_name(entry.path))] = entry.folder;
    }
    return new Listing{std::move(entries), {}};
  };
  return guarded(list, nullptr);
}

dirent* next_entry(void* opened) {
  auto& [entries, current] = *static_cast<Listing*>(opened);
  if (entries.empty()) return nullptr;
  const std::string name = base_name(entries.back().path);
  current.assign(2 + (name.size() / sizeof(dirent)), {});
  current[0].d_ino = 1;
  current[0].d_type = entries.back().folder ? DT_DIR : DT_REG;
  name.copy(reinterpret_cast<char*>(current.data()) + offsetof(dirent, d_name), name.size());
  entries.pop_back();
  return current.data();
}

int status_of(const char* path, struct stat* status) {
  const auto found = guarded([&] { return look_at(search->root + path); }, std::nullopt);
  if (!found) {
    errno = ENOENT;
    return -1;
  }
  *status = {};
  status->st_mode = found->folder ? S_IFDIR : S_IFREG;
  return 0;
}

}  // namespace

std::vector<FileFacts> matches_of(const std::string& pattern) {
  Search own{.root = std::string(url_root(pattern))};
  search = &own;
  glob_t found{};
  found.gl_opendir = open_listing;
  found.gl_readdir = next_entry;
  found.gl_closedir = [](void* opened) { delete static_cast<Listing*>(opened); };
  found.gl_stat = found.gl_lstat = status_of;
  const std::unique_ptr<glob_t, void (*)(glob_t*)> release(&found, globfree);
  glob(pattern.c_str() + own.root.size(),
       GLOB_BRACE | GLOB_NOSORT | (own.root.empty() ? 0 : GLOB_ALTDIRFUNC), nullptr, &found);
  search = nullptr;
  if (own.failure) std::rethrow_exception(own.failure);
  std::vector<FileFacts> matches;
  for (const char* match : std::span(found.gl_pathv, found.gl_pathc)) {
    const std::string path = own.root + match;
    const auto known = own.listed.find(path);
    matches.push_back({path, known != own.listed.end() ? known->second : is_folder(path)});
  }
  return matches;
}

}  // namespace hibana::detail
