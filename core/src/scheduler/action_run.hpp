#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "scheduler/task_set.hpp"

namespace hibana::detail {

/// A job's last tasks, whose results go to the driver, up to its limit.
class ActionRun final : public TaskSet {
 public:
  using TaskSet::TaskSet;

  void adopt(int job, Stage stage) override;
  void page_arrived(Launched& task, ResultPage& page) override;

 private:
  void accept(Launched& task, Yield& result) override;
  /// Counts a partition's result, once. If the total is too much, fails the run.
  bool fits(int partition, std::uint64_t bytes);

  std::map<int, std::uint64_t> bytes_;
  std::uint64_t total_bytes_ = 0;
};

}  // namespace hibana::detail
