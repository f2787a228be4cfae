#include "slurm/manager.hpp"

#include "slurm/batch_site.hpp"
#include "slurm/launcher.hpp"
#include "slurm/request.hpp"
#include "submit/fitting.hpp"

namespace hibana::detail::slurm {
namespace {

class Slurm final : public ResourceManager {
  [[nodiscard]] std::string name() const override { return "slurm"; }
  [[nodiscard]] std::string_view url_form() const override { return "slurm"; }
  [[nodiscard]] bool shares_files() const override { return true; }

  [[nodiscard]] Settings settled(Settings settings) const override {
    return filling_any_enclosing_job(std::move(settings));
  }

  void fit(Terms& terms, const Master& asked, ApplicationWatcher& /*watcher*/) const override {
    if (terms.cluster_mode && terms.settings.dynamic_allocation) {
      require_enough_to_start(asked.memory, "an executor");
      require_room_beside(terms.driver, partition_of(terms.settings), asked);
    } else if (terms.cluster_mode) {
      job_flags(terms.settings, partition_of(terms.settings), asked, terms.driver);
      // Left open, they would fill the job, and the driver's part of it too.
      terms.set({"spark.executor.instances", std::to_string(asked.processes)});
      terms.set({"spark.executor.cores", std::to_string(asked.cores)});
      terms.set({"spark.executor.memory", size_setting(asked.memory)});
    } else if (const auto job = enclosing_job()) {
      job->require_room(master_of(settled(terms.settings)).at_its_largest());
    } else {
      job_flags(terms.settings, partition_of(terms.settings), asked);
    }
  }

  [[nodiscard]] std::unique_ptr<Launcher> make_launcher(
      const Settings& settings, const Master& master, const std::string& staging,
      FunctionRef<void(std::string)> notify) const override {
    if (settings.dynamic_allocation && !enclosing_job()) {
      return make_job_launcher(settings, master, staging, notify);
    }
    return slurm::make_launcher(settings, master.at_its_largest(), staging, notify);
  }

  [[nodiscard]] std::unique_ptr<DriverSite> make_site() const override { return make_batch_site(); }
};

}  // namespace

const ResourceManager& manager() {
  static const Slurm slurm;
  return slurm;
}

}  // namespace hibana::detail::slurm
