#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "executor/core_claims.hpp"
#include "loop/loop_partition.hpp"
#include "loop/mailbox.hpp"

namespace hibana::detail {

/// An executor's whole part in a resident loop. Each of its workers keeps the same partitions
/// throughout, and the last one to finish reports.
class LoopTask {
 public:
  LoopTask(Site& site, PostOffice& post_office, std::shared_ptr<const Stage> stage);

  [[nodiscard]] int workers() const { return workers_; }
  /// Call once for each worker, on threads of their own.
  void work(int worker);

 private:
  void run_rounds(int worker, int& current);
  void post(Frame frame);
  void leave(std::optional<Failure> failure, int partition);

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
  std::optional<Failure> failure_;
  int failed_partition_ = 0;
};

}  // namespace hibana::detail
