#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "executor/core_claims.hpp"
#include "executor/workers.hpp"
#include "loop/loop_partition.hpp"
#include "loop/mailbox.hpp"

namespace hibana::detail {

/// An executor's whole part in a resident loop. Each of its workers keeps the same partitions
/// throughout, and the last one to finish reports.
class LoopTask {
 public:
  LoopTask(Site& site, PostOffice& post_office, const RunTask& order);

  /// Each needs a core of its own. A worker's step is one round of its partitions.
  static std::vector<std::unique_ptr<Work>> workers_of(const std::shared_ptr<LoopTask>& task);
  /// Setting this stops the reading of inputs. Closing the epoch stops the rounds.
  std::atomic<bool>& cancelled() { return loop_.cancelled; }

 private:
  class Worker;

  void post(Frame frame);
  void leave(std::optional<Failure> failure, std::int64_t rounds, double waited);

  TaskId id_;
  std::shared_ptr<const Stage> stage_;
  PostOffice& post_office_;
  std::shared_ptr<Mailbox> mailbox_;
  LoopSite loop_;
  std::deque<LoopPartition> partitions_;
  int workers_ = 0;
  Stopwatch watch_;
  CoreClaims cores_;

  std::mutex mutex_;
  int left_ = 0;
  double waited_ = 0;  // By the workers that have left, in all.
  std::optional<Failure> failure_;
};

}  // namespace hibana::detail
