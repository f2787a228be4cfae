#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "cluster/launcher.hpp"
#include "driver/master.hpp"
#include "hibana/function_ref.hpp"

namespace hibana {
class ApplicationWatcher;
}

namespace hibana::detail {

class DriverSite;
struct Terms;

/// All that is particular to one kind of cluster. It has no state.
class ResourceManager {
 public:
  virtual ~ResourceManager() = default;

  /// Records of applications hold it, so it never changes.
  [[nodiscard]] virtual std::string name() const = 0;
  /// Its master's URL, as help shows it. What comes up to `://`, or else all of it, is fixed.
  [[nodiscard]] virtual std::string_view url_form() const = 0;
  /// Whether its nodes are taken to see the driver's files under the same paths.
  [[nodiscard]] virtual bool shares_files() const { return false; }

  /// Fills in what the settings leave open, where the driver's surroundings decide it: sizes, or
  /// the driver's host.
  [[nodiscard]] virtual Settings settled(Settings settings) const { return settings; }
  /// For `submit`. Throws `InputError`, with the figures, if the cluster could never give them.
  virtual void fit(Terms& terms, const Master& master, ApplicationWatcher& watcher) const = 0;

  /// `staging` is the driver's private folder. Unless nodes share files, it is on this machine and
  /// holds a `Bundle`. It lasts longer than the launcher, and so does `notify`, which any thread
  /// may call.
  [[nodiscard]] virtual std::unique_ptr<Launcher> make_launcher(
      const Settings& settings, const Master& master, const std::string& staging,
      FunctionRef<void(std::string)> notify) const = 0;
  /// For cluster mode. Unless nodes share files, it is a `RemoteSite`.
  [[nodiscard]] virtual std::unique_ptr<DriverSite> make_site() const = 0;
  /// Removes what a dead process has left on the cluster; see `Sweeper`.
  virtual void sweep(const std::string& /*remains*/) const {}
};

/// Null if the URL is no resource manager's.
const ResourceManager* manager_of(std::string_view url);
/// Throws `InputError` if there is none.
const ResourceManager& manager_named(const std::string& name);
/// The forms of their URLs, between commas.
std::string manager_urls();

}  // namespace hibana::detail
