#include "nodes/driver_folder.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "cluster/bundle.hpp"
#include "cluster/shipping.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "io/disk.hpp"
#include "storage/local.hpp"
#include "storage/schemes.hpp"
#include "submit/properties.hpp"

namespace hibana::detail {
namespace {

namespace fs = std::filesystem;

struct AllFolders {
  std::mutex mutex;
  std::set<DriverFolder*> folders;
};

AllFolders& all() {
  static auto* const list = new AllFolders;  // A context may be static.
  return *list;
}

bool lies_in(const std::string& folder, const std::string& path) {
  return (canonical_path(path) + '/').starts_with(canonical_path(folder) + '/');
}

/// The folder under its URL, in the driver itself.
class Mounted final : public FileSystem {
 public:
  explicit Mounted(const DriverFolder& folder) : folder_(folder) {}

  std::optional<FileFacts> look(const std::string& path) override {
    auto facts = disk_.look(folder_.path_of(path));
    if (facts) facts->path = path;
    return facts;
  }

  std::vector<FileFacts> list(const std::string& folder) override {
    auto entries = disk_.list(folder_.path_of(folder));
    for (FileFacts& entry : entries) entry.path = join_path(folder, base_name(entry.path));
    return entries;
  }

  std::unique_ptr<hibana::FileReader> open(const std::string& path) override {
    return disk_.open(folder_.path_of(path));
  }

  std::unique_ptr<hibana::FileWriter> create(const std::string& path) override {
    return disk_.create(folder_.path_of(path));
  }

  void make_folder(const std::string& path) override { disk_.make_folder(folder_.path_of(path)); }

  bool rename(const std::string& from, const std::string& to) override {
    return disk_.rename(folder_.path_of(from), folder_.path_of(to));
  }

  void remove(const std::string& path) override { disk_.remove(folder_.path_of(path)); }

 private:
  const DriverFolder& folder_;
  FileSystem& disk_ = local_file_system();
};

}  // namespace

DriverFolder::DriverFolder(const Settings& settings, bool shared)
    : staging_(new_staging_path(settings)),
      name_(shared ? path() : "driver://" + base_name(path())) {
  if (!shared) {
    Bundle::in(path()).fill_for_executors(settings);
    for (const char* part : {"properties", "files"}) {
      if (const std::string given = submitted_part(part); look_at(given)) {
        stage(given, fmt::format("{}/submitted/{}", path(), part), Staged::linked);
      }
    }
    mounted_ = mount(name_, std::make_shared<Mounted>(*this));
  }
  const std::scoped_lock lock(all().mutex);
  all().folders.insert(this);
}

DriverFolder::~DriverFolder() {
  const std::scoped_lock lock(all().mutex);
  all().folders.erase(this);
}

std::string DriverFolder::path_of(const std::string& url) const {
  if (url_root(url) == name_ && !url.contains('\0')) {
    std::string inside = path() + url.substr(name_.size());
    if (lies_in(path(), inside)) return inside;
  }
  throw InputError(url + " is not in the driver's folder");
}

// What is not among temporary files must already be where all nodes that share files see it.
void DriverFolder::lend(const std::string& folder, std::uint64_t identity) {
  const bool seen =
      !mounted_ && (!lies_in(temporary_root(), folder) || lies_in(parent_of(path()), folder));
  if (seen) return;
  if (lent_.contains(identity)) {
    lent_[identity] = folder;  // The equal folder that was lent before may be gone.
    return;
  }
  std::erase_if(lent_, [&](const auto& earlier) {
    const bool gone = !is_folder(earlier.second);
    if (gone) remove_tree(lent_path(path(), earlier.first));
    return gone;
  });
  const std::string copy = lent_path(path(), identity);
  remove_tree(copy);  // A try that failed may have left part.
  stage(folder, copy, Staged::linked);
  lent_[identity] = folder;
}

void DriverFolder::lend_to_all(const std::string& folder, std::uint64_t identity) {
  const std::scoped_lock lock(all().mutex);
  if (all().folders.empty() || is_url(folder)) return;
  for (DriverFolder* each : all().folders) each->lend(folder, identity);
}

std::string DriverFolder::path_among_all(const std::string& path) {
  const std::scoped_lock lock(all().mutex);
  for (const DriverFolder* each : all().folders) {
    if (url_root(path) == each->name()) return each->path_of(path);
  }
  return path;
}

std::string DriverFolder::digest() {
  const std::scoped_lock lock(mutex_);
  if (digest_.empty()) digest_ = Bundle::in(path()).digest();
  return digest_;
}

void DriverFolder::offer_library(const std::string& url) {
  const fs::path folder = path_of(url);
  const std::scoped_lock lock(mutex_);
  if (exists(folder)) return;
  const fs::path bundled = fs::path(Bundle::in(path()).folder()) / "lib";
  create_directories(folder);
  for (const auto& [name, file] : libraries_of(this_program(), {folder.filename()})) {
    if (!exists(bundled / name)) stage(file, folder / name, Staged::linked);
  }
}

std::string lent_path(const std::string& driver_folder, std::uint64_t identity) {
  return fmt::format("{}/lent/{:016x}", driver_folder, identity);
}

}  // namespace hibana::detail
