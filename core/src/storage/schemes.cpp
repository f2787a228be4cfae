#include "storage/schemes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <mutex>
#include <optional>

#include "hadoop/configuration.hpp"
#include "hadoop/web_hdfs.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "s3/access.hpp"
#include "s3/file_system.hpp"
#include "storage/local.hpp"
#include "submit/properties.hpp"

namespace hibana {
namespace detail {
namespace {

const std::vector<Scheme>& schemes() {
  static const auto* const all = new std::vector<Scheme>{
      {"file", nullptr},           {"hdfs", make_web_hdfs, HadoopConfiguration::capture},
      {"webhdfs", make_web_hdfs},  {"swebhdfs", make_web_hdfs},
      {"s3", make_s3, capture_s3}, {"s3a", make_s3},
  };
  return *all;
}

struct Registry {
  std::mutex mutex;
  std::optional<StorageSettings> adopted;
  std::list<StorageSettings> layers;
  /// By scheme, for the settings as they are.
  std::map<std::string_view, FileSystem*> current;
  /// Each is kept, since some thread may be using it, and serves again if its settings come back.
  std::map<std::pair<std::string_view, StorageSettings>, std::unique_ptr<FileSystem>> made;
  std::map<std::string, std::shared_ptr<FileSystem>, std::less<>> mounts;

  [[nodiscard]] StorageSettings settings() const {
    StorageSettings all = adopted.value_or(StorageSettings());
    for (const StorageSettings& layer : layers) {
      // A token belongs to the key that it came with.
      if (layer.contains("hibana.s3.access.key")) all.erase("hibana.s3.session.token");
      for (const auto& [key, value] : layer) all[key] = value;
    }
    for (const Scheme& scheme : schemes()) {
      if (!adopted && scheme.capture != nullptr) scheme.capture(all);
    }
    return all;
  }
};

Registry& registry() {
  // A task may outlast `main`. A driver on a node starts from the settings of its `submit`.
  static auto* const all = [] {
    const std::string submitted = variable(submitted_variable);
    const auto given = load_properties(submitted.empty() ? "" : submitted + "/storage");
    return new Registry{.layers = {StorageSettings(given.begin(), given.end())}};
  }();
  return *all;
}

/// Calls `undo` under the lock when the result is dropped.
std::shared_ptr<void> until_dropped(auto undo) {
  return {&registry(), [undo](Registry* all) {
            const std::scoped_lock lock(all->mutex);
            undo(*all);
          }};
}

[[noreturn]] void refuse_scheme(std::string_view name) {
  std::string known;
  for (const Scheme& scheme : schemes()) {
    if (scheme.name != "driver") known += fmt::format("{}://, ", scheme.name);
  }
  // The rest of the URL may hold a password.
  throw InputError(
      fmt::format("{}:// is no storage that Hibana knows; use {}or a plain path", name, known));
}

}  // namespace

void refuse_url_with_one_slash(const std::string& path) {
  const std::size_t end = path.find(":/");
  if (end == path.npos) return;
  const auto name = std::string_view(path).substr(0, end);
  if (name == "file" || std::ranges::contains(schemes(), name, &Scheme::name)) {
    throw InputError(path + ": a URL has // after its scheme; for a local path, begin with ./");
  }
}

StorageSettings storage_for_executors() {
  const std::scoped_lock lock(registry().mutex);
  return registry().settings();
}

void adopt_storage(StorageSettings settings) {
  const std::scoped_lock lock(registry().mutex);
  registry().adopted = std::move(settings);
  registry().current.clear();
}

std::shared_ptr<void> mount(std::string root, std::shared_ptr<FileSystem> storage) {
  const std::scoped_lock lock(registry().mutex);
  registry().mounts[root] = storage;
  // It holds `storage`, so that this is not destroyed under the lock.
  return until_dropped([root, storage](Registry& all) { all.mounts.erase(root); });
}

}  // namespace detail

std::shared_ptr<void> use_storage_settings(StorageSettings settings) {
  detail::Registry& registry = detail::registry();
  const std::scoped_lock lock(registry.mutex);
  registry.current.clear();
  const auto layer = registry.layers.insert(registry.layers.end(), std::move(settings));
  return detail::until_dropped([layer](detail::Registry& all) {
    all.layers.erase(layer);
    all.current.clear();
  });
}

FileSystem& file_system_for(const std::string& path) {
  if (!is_remote(path)) return detail::local_file_system();
  detail::Registry& registry = detail::registry();
  const std::scoped_lock lock(registry.mutex);
  if (const auto mounted = registry.mounts.find(url_root(path)); mounted != registry.mounts.end()) {
    return *mounted->second;
  }
  const auto name = std::string_view(path).substr(0, path.find(':'));
  const auto scheme = std::ranges::find(detail::schemes(), name, &detail::Scheme::name);
  if (scheme == detail::schemes().end()) detail::refuse_scheme(name);
  FileSystem*& current = registry.current[scheme->name];
  if (current == nullptr) {
    const StorageSettings settings = registry.settings();
    auto& made = registry.made[{scheme->name, settings}];
    if (!made) made = scheme->make(settings);
    current = made.get();
  }
  return *current;
}

}  // namespace hibana
