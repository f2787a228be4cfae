#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace hibana {

/// How an application runs. Each field has a key for `--conf KEY=VALUE`.
struct Settings {
  /// `hibana.master`: where executors run, such as `local[N]`, `local[*]` or
  /// `local-cluster[EXECUTORS,CORES,MB]`.
  std::string master = "local[*]";
  /// `hibana.partitions`: the partition count where none is given; 0 lets each job choose.
  int partitions = 0;
  /// `hibana.executor.memory`: bytes for each executor, unless the master's URL gives them; 0 lets
  /// the master choose, and `local[N]` then takes all that the machine has.
  std::uint64_t executor_memory = 0;
  /// `hibana.checkpoint.dir`: where checkpoints go. A loop's outlive the driver there, and the same
  /// program resumes from them. Empty is the temporary folder, and then none outlives the driver.
  std::string checkpoint_dir;
  /// `hibana.checkpoint.interval`: the least time between a loop's checkpoints, in seconds.
  double checkpoint_interval = 30;
  /// `hibana.local.dir`: where executors spill; empty is the temporary folder.
  std::string local_dir;
  /// `hibana.result.limit`: the bytes that a job may bring to the driver; 0 is a third of its
  /// machine's memory.
  std::uint64_t result_limit = 0;
  /// `hibana.task.attempts`: how often a task may fail before its job does; 0 is 4 on executor
  /// processes, F on `local[N,F]`, and else 1.
  int task_attempts = 0;
  /// `hibana.heartbeat.timeout`: the seconds of silence after which an executor is replaced.
  double heartbeat_timeout = 30;
  /// `hibana.speculation`: whether a task that lags far behind gets a copy on another executor.
  bool speculation = false;
  /// `hibana.executor.instances` and `hibana.executor.cores`: how many executors there are, and the
  /// cores of each, unless the master's URL gives them; 0 lets the master choose.
  int executors = 0;
  int executor_cores = 0;
  /// `hibana.dynamic.enabled`: whether executor processes come and go with the work. There are then
  /// from `hibana.dynamic.min` to `hibana.dynamic.max` of them; a maximum of 0 lets the master
  /// choose. One leaves after `hibana.dynamic.idle` seconds with no task.
  bool dynamic_allocation = false;
  int min_executors = 1;
  int max_executors = 0;
  double idle_timeout = 60;
  /// `hibana.progress`: whether `run`, the command and Python show progress on standard error.
  bool progress = true;
  /// `hibana.ui.enabled`: whether the driver serves its live page, on loopback. It is at
  /// `hibana.ui.port` or the next free one; 0 is any.
  bool ui = false;
  int ui_port = 4040;
  /// `hibana.events.dir`: the folder that gets the application's event log; empty is none.
  std::string events_dir;
  /// The settings of one resource manager or file system, by their keys, such as
  /// `hibana.kubernetes.image`. Fill it with `set`, which checks them.
  std::map<std::string, std::string> services;

  // The rest matter only where a resource manager starts the executors.

  /// `hibana.app.name`: what the resource manager calls the application.
  std::string name;
  /// `hibana.queue`: its queue; empty is the default one.
  std::string queue;
  /// `hibana.driver.host`: the name or address at which executors reach the driver; empty is this
  /// machine's name.
  std::string driver_host;
  /// `hibana.staging.dir`: a folder that all nodes reach, for the application's temporary files.
  std::string staging_dir;
  /// `hibana.slurm.options`: more flags for Slurm, between spaces.
  std::string slurm_options;

  /// Sets a field from text. Sizes are binary (`512m`); times take `ms`, `s`, `m` or `h`. An
  /// unknown key is an `InputError` that names the nearest known one.
  void set(std::string_view key, std::string_view value);
  /// The same, from `KEY=VALUE`.
  void set(std::string_view assignment);
  /// One of `services`, or `otherwise` if it is not set.
  [[nodiscard]] std::string service(const std::string& key, std::string otherwise = {}) const;
};

}  // namespace hibana
