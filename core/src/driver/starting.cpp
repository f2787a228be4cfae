// How a driver starts: what its settings come to, its cluster, and the wait for executors.

#include <algorithm>
#include <filesystem>
#include <utility>

#include "cluster/manager.hpp"
#include "cluster/secret.hpp"
#include "driver/driver.hpp"
#include "driver/machine.hpp"
#include "hibana/resource_manager.hpp"
#include "nodes/driver_folder.hpp"
#include "rpc/address.hpp"
#include "storage/schemes.hpp"

namespace hibana::detail {
namespace {

ExecutorConfig config_of(const Settings& settings, const Master& master) {
  const std::uint64_t memory = master.processes > 0 ? master.memory : settings.executor_memory;
  ExecutorConfig config{
      .cores = master.cores,
      .memory = memory > 0 ? memory : machine_memory(),
      .may_poll = master.spans_hosts() ||
                  std::max({master.processes, master.ceiling, 1}) * master.cores <= machine_cores(),
      .checkpoint_interval = settings.checkpoint_interval,
      .result_limit = result_limit_of(settings)};
  if (!settings.local_dir.empty()) {
    config.spill_folder = std::filesystem::absolute(settings.local_dir);
  } else if (!master.spans_hosts()) {
    config.spill_folder = std::filesystem::temp_directory_path();
  }
  return config;
}

std::optional<Elasticity> elasticity_of(const Settings& settings, const Master& master) {
  if (master.ceiling == 0) return std::nullopt;
  return Elasticity{settings.min_executors, master.ceiling, settings.idle_timeout};
}

Policy policy_of(const Settings& settings) {
  if (settings.task_attempts < 0 || !(settings.heartbeat_timeout >= 0.1)) {
    throw InputError("task_attempts cannot be negative, nor heartbeat_timeout under 0.1 seconds");
  }
  const int attempts =
      settings.task_attempts > 0 ? settings.task_attempts : master_of(settings).attempts;
  return {.attempts = std::min(attempts, 1000),
          .heartbeat_timeout = settings.heartbeat_timeout,
          .speculation = settings.speculation,
          .result_limit = result_limit_of(settings)};
}

/// With what a resource manager and a driver's site have to add.
Settings settled(Settings settings) {
  const ResourceManager* manager = master_of(settings).manager;
  if (manager == nullptr) return settings;
  if (settings.driver_host.empty()) settings.driver_host = variable("HIBANA_DRIVER_HOST");
  return manager->settled(std::move(settings));
}

}  // namespace

Driver::Driver(const Settings& given, Listener listener) : scheduler_(policy_of(given)) {
  storage_ = use_storage_settings(given.services);
  if (listener) first_listener_ = events_.subscribe(std::move(listener));
  const Settings settings = settled(given);
  observers_.emplace(settings, events_);
  try {
    open(settings);
  } catch (const std::exception& error) {
    observers_->note_failure(error.what());
    throw;
  }
}

void Driver::open(const Settings& settings) {
  const Policy& policy = scheduler_.policy();
  const Master master = master_of(settings);
  if (master.spans_hosts()) {
    folder_ = std::make_unique<DriverFolder>(settings, master.manager->shares_files());
  }
  config_ = config_of(settings, master);
  if (master.processes > 0) {
    config_.checkpoint_folder =
        temporary_folder() + "/hibana-checkpoints-" + random_token().substr(0, 16);
    temporary_checkpoints_.emplace(config_.checkpoint_folder);
  }
  if (!settings.checkpoint_dir.empty()) resume_store_.emplace(settings.checkpoint_dir, config_);
  cluster_ = make_cluster(settings, master);
  if (master.processes > 0) {
    clock_ = std::jthread(
        [this, tick = policy.tick()](const std::stop_token& stop) { keep_time(stop, tick); });
  }

  const auto dynamic = elasticity_of(settings, master);
  const bool starts_empty = dynamic && dynamic->fewest == 0 && master.processes == 1;
  const int wanted = starts_empty ? 0 : std::max(master.processes, 1);
  std::unique_lock lock(mutex_);
  execute(scheduler_.executors_wanted(wanted, master.cores, dynamic));
  await_executors(lock);
  if (!scheduler_.is_short_of(wanted)) return;
  const std::string cause = scheduler_.last_loss();
  lock.unlock();
  close();
  throw JobError(cause);
}

void Driver::await_executors(std::unique_lock<std::mutex>& lock) {
  const auto all_came = [&] { return !scheduler_.awaits_executors(); };
  while (!changed_.wait_for(lock, std::chrono::milliseconds(100), all_came)) {
    lock.unlock();
    try {
      QueueWatch::check();
    } catch (...) {
      close();
      throw;
    }
    lock.lock();
  }
}

std::unique_ptr<Cluster> Driver::make_cluster(const Settings& settings, const Master& master) {
  if (master.processes == 0) return make_in_process(config_, *this);
  const Policy& policy = scheduler_.policy();
  Ticket ticket{.config = config_, .heartbeat_interval = policy.heartbeat_interval()};
  ticket.storage = storage_for_executors();
  if (!master.spans_hosts()) {
    ticket.access = new_loopback_access();
    return make_processes(make_process_launcher(), ticket, loopback, *this);
  }
  ticket.access = new_network_access(policy.heartbeat_timeout);
  ticket.driver_folder = folder_->name();
  notify_ = [this](std::string text) { events_.publish(event::Notice{std::move(text)}); };
  return make_processes(master.manager->make_launcher(settings, master, folder_->path(), notify_),
                        ticket, settings.driver_host.empty() ? this_host() : settings.driver_host,
                        *this, folder_.get());
}

}  // namespace hibana::detail
