#include "scheduler/task_queues.hpp"

#include <algorithm>

namespace hibana::detail {

void TaskQueues::push(ExecutorId queue, int partition, double now) {
  queues_.try_emplace(queue, Queue{.since = now}).first->second.partitions.insert(partition);
}

void TaskQueues::remove(ExecutorId queue, int partition) {
  const auto found = queues_.find(queue);
  if (found == queues_.end()) return;
  found->second.partitions.erase(partition);
  if (found->second.partitions.empty()) queues_.erase(found);
}

void TaskQueues::served(ExecutorId executor, double now) {
  if (const auto own = queues_.find(executor); own != queues_.end()) own->second.since = now;
}

std::optional<int> TaskQueues::next_for(ExecutorId executor, double now,
                                        FunctionRef<bool(int)> allowed) const {
  constexpr double locality_wait = 3;
  for (const ExecutorId first_choice : {executor, nowhere}) {
    if (const auto queue = queues_.find(first_choice); queue != queues_.end()) {
      return *queue->second.partitions.begin();
    }
  }
  for (const auto& [owner, queue] : queues_) {
    if (owner != elsewhere && now - queue.since > locality_wait) return *queue.partitions.begin();
  }
  if (const auto copies = queues_.find(elsewhere); copies != queues_.end()) {
    const auto& partitions = copies->second.partitions;
    if (const auto copy = std::ranges::find_if(partitions, allowed); copy != partitions.end()) {
      return *copy;
    }
  }
  return std::nullopt;
}

}  // namespace hibana::detail
