#include "standalone/manager.hpp"

#include "standalone/launcher.hpp"
#include "standalone/site.hpp"
#include "standalone/survey.hpp"

namespace hibana::detail::standalone {
namespace {

/// The machines of a classroom seldom know each other's names. A driver beside its master may call
/// that on loopback, where workers on other machines would not find the driver.
std::string host_of_driver(const Masters& masters) {
  std::string host = masters.own_host();
  if (host != loopback) return host;
  for (const auto& [worker, share] : survey(masters).total) {
    if (host == loopback) host = host_towards(worker);
  }
  return host;
}

class Standalone final : public ResourceManager {
  [[nodiscard]] std::string name() const override { return "standalone"; }
  [[nodiscard]] std::string_view url_form() const override { return "hibana://HOST:PORT"; }

  [[nodiscard]] Settings settled(Settings settings) const override {
    if (settings.driver_host.empty())
      settings.driver_host = host_of_driver(Masters(settings.master));
    return settings;
  }

  void fit(Terms& terms, const Master& master, ApplicationWatcher& /*watcher*/) const override {
    const Overview view = survey(Masters(terms.settings.master));
    if (terms.cluster_mode) {
      claim_for_driver(view, terms.settings, master, terms.driver);
    } else {
      claim_for_executors(view, terms.settings, master);
    }
  }

  [[nodiscard]] std::unique_ptr<Launcher> make_launcher(
      const Settings& settings, const Master& master, const std::string& /*staging*/,
      FunctionRef<void(std::string)> notify) const override {
    return standalone::make_launcher(settings, master, notify);
  }

  [[nodiscard]] std::unique_ptr<DriverSite> make_site() const override {
    return standalone::make_site();
  }
};

}  // namespace

const ResourceManager& manager() {
  static const Standalone standalone;
  return standalone;
}

}  // namespace hibana::detail::standalone
