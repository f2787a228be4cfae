#include "yarn/manager.hpp"

#include "submit/terms.hpp"
#include "yarn/application.hpp"
#include "yarn/launcher.hpp"
#include "yarn/site.hpp"

namespace hibana::detail::yarn {
namespace {

class Yarn final : public ResourceManager {
  [[nodiscard]] std::string name() const override { return "yarn"; }
  [[nodiscard]] std::string_view url_form() const override { return "yarn"; }

  void fit(Terms& terms, const Master& master, ApplicationWatcher& /*watcher*/) const override {
    require_runnable(terms.settings, master,
                     terms.cluster_mode ? std::optional(terms.driver) : std::nullopt);
  }

  [[nodiscard]] std::unique_ptr<Launcher> make_launcher(
      const Settings& settings, const Master& master, const std::string& staging,
      FunctionRef<void(std::string)> notify) const override {
    return yarn::make_launcher(settings, master, staging, notify);
  }

  [[nodiscard]] std::unique_ptr<DriverSite> make_site() const override { return yarn::make_site(); }

  void sweep(const std::string& remains) const override {
    Application(Whereabouts::from_text(remains)).sweep();
  }
};

}  // namespace

const ResourceManager& manager() {
  static const Yarn yarn;
  return yarn;
}

}  // namespace hibana::detail::yarn
