#pragma once

#include <map>
#include <optional>
#include <set>

#include "hibana/function_ref.hpp"
#include "plan/plan.hpp"

namespace hibana::detail {

/// A stage's partitions that wait for a core, by the executor that each would best run on.
class TaskQueues {
 public:
  /// The queue for second copies of stragglers. Partitions that may go anywhere are in `nowhere`.
  static constexpr ExecutorId elsewhere = -2;

  void push(ExecutorId queue, int partition, double now);
  void remove(ExecutorId queue, int partition);
  /// Notes that an executor has taken a task, and so is not holding up its queue.
  void served(ExecutorId executor, double now);
  void clear() { queues_.clear(); }

  /// The partition that `executor` should run next: one of its own, one that may go anywhere, one
  /// whose executor has kept it waiting, or else a copy that is `allowed` there.
  [[nodiscard]] std::optional<int> next_for(ExecutorId executor, double now,
                                            FunctionRef<bool(int)> allowed) const;

 private:
  struct Queue {
    std::set<int> partitions;  // Never empty.
    double since = 0;
  };

  std::map<ExecutorId, Queue> queues_;
};

}  // namespace hibana::detail
