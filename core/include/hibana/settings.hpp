#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hibana {

/// How an application runs. Each field has a key for `--conf KEY=VALUE`.
struct Settings {
  /// `hibana.master`: `local[N]`, `local[*]` or `local-cluster[EXECUTORS,CORES,MB]`.
  std::string master = "local[*]";
  /// `hibana.partitions`: the partition count where none is given; 0 lets each job choose.
  int partitions = 0;
  /// `hibana.executor.memory`: bytes for the executor of `local[N]`; 0 is all that the machine has.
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

  /// Sets a field from text. Sizes are binary (`512m`); times take `ms`, `s`, `m` or `h`. An
  /// unknown key is an `InputError` that names the nearest known one.
  void set(std::string_view key, std::string_view value);
  /// The same, from `KEY=VALUE`.
  void set(std::string_view assignment);
};

}  // namespace hibana
