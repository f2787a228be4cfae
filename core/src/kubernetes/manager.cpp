#include "kubernetes/manager.hpp"

#include "kubernetes/driver_job.hpp"
#include "kubernetes/executor_pods.hpp"
#include "kubernetes/launcher.hpp"
#include "kubernetes/objects.hpp"
#include "kubernetes/site.hpp"
#include "rpc/address.hpp"

namespace hibana::detail::kubernetes {
namespace {

/// Pods seldom know this machine's name, so they get its address on the way to their cluster.
std::string host_for_pods(const Settings& settings) {
  const std::string origin = http::origin_of(Account::find(wish_in(settings)).server);
  std::string address = origin.substr(origin.find("://") + 3);
  if (!address.contains(':') || address.ends_with(']')) address += ":443";
  const std::string host = host_towards(address);
  return host == loopback ? this_host() : host;
}

class Kubernetes final : public ResourceManager {
  [[nodiscard]] std::string name() const override { return "kubernetes"; }
  [[nodiscard]] std::string_view url_form() const override { return "k8s://URL"; }

  [[nodiscard]] Settings settled(Settings settings) const override {
    if (settings.driver_host.empty()) settings.driver_host = host_for_pods(settings);
    return settings;
  }

  void fit(Terms& terms, const Master& master, ApplicationWatcher& /*watcher*/) const override {
    start_timeout(terms.settings);
    Api api(wish_in(terms.settings));
    const std::string name = new_name(terms.settings);
    std::vector demands{executors_of(terms.settings, master, name)};
    if (terms.cluster_mode) {
      require_rights(api, {"create jobs", "get jobs", "patch jobs", "delete jobs", "create secrets",
                           "create pods", "list pods", "get pods/log"});
      demands.push_back(driver_of(terms, name));
      // The driver's pod has neither the file nor kubectl.
      terms.set(
          {key_of(Role::executor, "template"), dump(template_of(terms.settings, Role::executor))});
    } else {
      require_rights_of_driver(api);
    }
    require_room(api, demands);
  }

  [[nodiscard]] std::unique_ptr<Launcher> make_launcher(
      const Settings& settings, const Master& master, const std::string& /*staging*/,
      FunctionRef<void(std::string)> notify) const override {
    return kubernetes::make_launcher(settings, master, notify);
  }

  [[nodiscard]] std::unique_ptr<DriverSite> make_site() const override { return make_job_site(); }
};

}  // namespace

const ResourceManager& manager() {
  static const Kubernetes kubernetes;
  return kubernetes;
}

}  // namespace hibana::detail::kubernetes
