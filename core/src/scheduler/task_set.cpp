#include "scheduler/task_set.hpp"

#include <algorithm>
#include <utility>

#include "plan/stage_name.hpp"
#include "scheduler/placement.hpp"

namespace hibana::detail {

TaskSet::TaskSet(Board& board, std::shared_ptr<const Step> root, const std::vector<int>& partitions)
    : StageRun(board, std::move(root)) {
  require(partitions);
}

void TaskSet::require(const std::vector<int>& partitions) {
  for (const int partition : partitions) waiting_ += needs_.try_emplace(partition).second ? 1 : 0;
}

void TaskSet::adopt(int job, Stage stage) {
  open(job, std::move(stage), waiting_);
  Placement placement(*stage_);
  for (auto& [partition, need] : needs_) {
    need.home = placement.of_task(partition);
    if (need.waiting) enqueue(partition, need);
  }
}

void TaskSet::dispatch() {
  for (bool launched = stage_ != nullptr; std::exchange(launched, false);) {
    for (Seat& seat : board_.roster.seats()) {
      if (seat.has_room() && launch_on(seat)) launched = true;
    }
  }
}

bool TaskSet::launch_on(Seat& seat) {
  const auto not_running_here = [&](int partition) {
    return std::ranges::none_of(needs_.at(partition).running, [&](TaskId task) {
      return board_.tasks.at(task).executor == seat.executor;
    });
  };
  const auto partition = queues_.next_for(seat.executor, board_.now, not_running_here);
  if (!partition) return false;
  Need& need = needs_.at(*partition);
  if (need.suspect && !seat.idle()) {
    seat.reserved = true;
    return false;
  }
  dequeue(*partition, need);
  // Where executors are added for a backlog, they must get some of it however busy its holders are.
  if (!board_.policy.dynamic) queues_.served(seat.executor, board_.now);
  need.running.push_back(board_.launch({.run = this,
                                        .job = job_,
                                        .stage = stage_,
                                        .partition = *partition,
                                        .executor = seat.executor,
                                        .cores = need.suspect ? seat.cores : 1}));
  return true;
}

void TaskSet::enqueue(int partition, Need& need) {
  if (!std::exchange(need.waiting, true)) ++waiting_;
  if (!stage_) return;
  queues_.push(need.running.empty() ? need.home : TaskQueues::elsewhere, partition, board_.now);
}

void TaskSet::dequeue(int partition, Need& need) {
  if (!std::exchange(need.waiting, false)) return;
  --waiting_;
  queues_.remove(need.home, partition);
  queues_.remove(TaskQueues::elsewhere, partition);
}

bool TaskSet::relies_on(NodeId node) const { return stage_ && stage_->stored.contains(node); }

void TaskSet::outdate() {
  close();
  queues_.clear();
}

// Once most tasks are done, one that takes far longer than was usual gets a copy.
void TaskSet::clock_ticked() {
  constexpr double times_the_median = 3;
  constexpr double least_seconds = 0.1;
  if (!board_.policy.speculation || board_.roster.seats().size() < 2 || durations_.empty() ||
      durations_.size() < (durations_.size() + needs_.size()) * 3 / 4) {
    return;
  }
  const auto median = durations_.begin() + std::ssize(durations_) / 2;
  std::ranges::nth_element(durations_, median);
  // A task's start is known only to the tick.
  const double limit = std::max(*median * times_the_median, least_seconds) + board_.policy.tick();
  for (auto& [partition, need] : needs_) {
    if (need.running.size() != 1 || need.waiting) continue;
    if (board_.now - board_.tasks.at(need.running[0]).started > limit) enqueue(partition, need);
  }
}

void TaskSet::task_ended(Launched& task, TaskReport& report) {
  const auto need = needs_.find(task.partition);
  std::erase(need->second.running, task.id);
  if (!report.failure) {
    drop(need);
    durations_.push_back(report.seconds);
    accept(task, report.result);
  } else if (report.failure->kind == Failure::Kind::too_large) {
    fail_from(0, *report.failure);
  } else if (excuses(task, *report.failure)) {
    try_again(task.partition, std::nullopt);
  } else {
    try_again(task.partition, need->second.strikes.threw(*report.failure, board_.policy.attempts));
  }
}

// Of several tasks, none is known to be at fault. Each runs by itself next, which will tell.
void TaskSet::task_lost(const Launched& task, const Loss& loss, bool alone) {
  Need& need = needs_.at(task.partition);
  std::erase(need.running, task.id);
  need.suspect = true;
  try_again(task.partition, alone ? need.strikes.lost(loss, place_of(*task.stage, task.partition),
                                                      board_.policy.attempts)
                                  : std::nullopt);
}

void TaskSet::try_again(int partition, std::optional<Failure> verdict) {
  if (verdict) {
    fail_from(partition, std::move(*verdict));
  } else if (Need& need = needs_.at(partition); need.running.empty()) {
    dequeue(partition, need);
    enqueue(partition, need);
  }
}

void TaskSet::fail_from(int partition, Failure failure) {
  failure_ = std::move(failure);
  for (auto need = needs_.lower_bound(partition); need != needs_.end();) need = drop(need);
}

TaskSet::Needs::iterator TaskSet::drop(Needs::iterator need) {
  dequeue(need->first, need->second);
  for (const TaskId task : need->second.running) board_.cancel(task);
  return needs_.erase(need);
}

}  // namespace hibana::detail
