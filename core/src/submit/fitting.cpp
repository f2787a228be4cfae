#include "submit/fitting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cluster/manager.hpp"
#include "driver/machine.hpp"
#include "driver/master.hpp"
#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

void require_of_machine(std::uint64_t each, int processes, std::uint64_t driver) {
  const std::uint64_t has = machine_memory();
  if (driver <= has && (processes == 0 || each <= (has - driver) / processes)) return;
  Words asked;
  if (processes > 0) {
    asked.push_back(fmt::format("{} with {} MB", counted(processes, "executor"), each / mebibyte));
    if (processes > 1) asked.back() += " each";
  }
  if (driver > 0) asked.push_back(fmt::format("a driver with {} MB", driver / mebibyte));
  throw InputError(fmt::format("cannot run {}: this machine has {} MB; ask for less",
                               fmt::join(asked, " and "), has / mebibyte));
}

void fit_to_machine(Terms& terms, const Master& master, ApplicationWatcher& watcher) {
  const Settings& settings = terms.settings;
  const bool threads = master.processes == 0;
  // The executor of `local[N]` lives in the driver, whose memory is what Spark's users set.
  if (threads && settings.executor_memory == 0 && terms.driver.memory > 0) {
    terms.set({"spark.executor.memory", size_setting(terms.driver.memory)});
  }
  const std::uint64_t memory = threads ? settings.executor_memory : master.memory;
  if (memory > 0) require_enough_to_start(memory, "an executor");
  if (threads) {
    require_of_machine(0, 0, terms.driver.memory);
    require_of_machine(memory, 1, 0);
  } else {
    require_of_machine(memory, master.processes, terms.driver.memory);
  }

  const auto overruled = [](auto asked, auto given) { return asked > 0 && asked != given; };
  if ((master.ceiling == 0 && overruled(settings.executors, std::max(master.processes, 1))) ||
      overruled(settings.executor_cores, master.cores) ||
      overruled(settings.executor_memory, memory)) {
    watcher.notice(
        fmt::format("the master {} sizes its own executors; for the sizes that you gave, "
                    "use --master local-cluster",
                    settings.master));
  }
}

void leave_driver_to_manager(Terms& terms, const Master& master, ApplicationWatcher& watcher) {
  const auto names_host = [](const Property& one) { return one.first == "spark.driver.host"; };
  if (std::erase_if(terms.properties, names_host) > 0) {
    watcher.notice("the driver's host is ignored in cluster mode, where the cluster chooses it");
  }
  if (terms.driver.cores == 0) terms.driver.cores = 1;
  if (terms.driver.memory == 0) terms.driver.memory = master.memory;
}

}  // namespace

std::string size_setting(std::uint64_t bytes) { return fmt::format("{}k", bytes >> 10U); }

bool driver_leaves(const Terms& terms) {
  return terms.cluster_mode && master_of(terms.settings).spans_hosts();
}

void fit_to_master(Terms& terms, ApplicationWatcher& watcher) {
  const Master master = master_of(terms.settings);
  if (terms.driver.memory > 0) require_enough_to_start(terms.driver.memory, "a driver");
  if (!master.spans_hosts()) return fit_to_machine(terms, master.at_its_largest(), watcher);
  if (terms.cluster_mode) {
    leave_driver_to_manager(terms, master, watcher);
  } else {
    require_of_machine(0, 0, terms.driver.memory);
  }
  master.manager->fit(terms, master, watcher);
}

}  // namespace hibana::detail
