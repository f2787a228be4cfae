#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "executor/block_store.hpp"

namespace hibana::detail {

struct ExecutorConfig {
  ExecutorId id = 0;
  int cores = 1;
  std::uint64_t memory = 0;
  bool may_poll = false;          ///< False where threads outnumber the machine's cores.
  std::string checkpoint_folder;  ///< Empty where no checkpoint could outlive this executor.
  double checkpoint_interval = 0;
  std::string spill_folder;
  std::uint64_t result_limit = 0;

  [[nodiscard]] std::chrono::microseconds poll(int microseconds) const {
    return std::chrono::microseconds(may_poll ? microseconds : 0);
  }
};

/// How an executor reaches the others. Each call throws `Unreachable`.
class Transport {
 public:
  virtual ~Transport() = default;
  virtual void post(ExecutorId executor, const Frame& frame) = 0;
  virtual PageReply fetch(ExecutorId executor, const PageRequest& request) = 0;
  virtual void replicate(ExecutorId executor, const ReplicaPage& replica) = 0;
  virtual void hand_over(ExecutorId executor, const HandedPage& handed) = 0;
  /// What it has carried since the last call. This one does not throw.
  virtual NetworkUse take_use() { return {}; }
};

/// Ends this process as a kill from outside would.
[[noreturn]] void die();

/// What an executor's tasks share.
class Site {
 public:
  /// `to_others` is null where there is no other executor.
  Site(ExecutorConfig settings, Transport* to_others, std::function<void(Report)> to_driver);

  /// Sends a report. A task's gets the evictions and tallies that no report has carried yet.
  void report(Report news);
  /// Call this before storing what the step made, so that no task which reads that can be heard of
  /// before the tally is.
  void add_tally(Tally tally);

  const ExecutorConfig config;
  Transport* const transport;
  const Limits limits;
  const std::shared_ptr<Budget> budget;
  BlockStore blocks;
  std::atomic<int> unreported = 0;  ///< The tasks that have been started and have not reported.

 private:
  std::function<void(Report)> to_driver_;
  std::mutex reporting_;
  std::mutex mutex_;
  std::vector<Tally> tallies_;
};

}  // namespace hibana::detail
