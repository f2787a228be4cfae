// The scheduler's events that concern steps, jobs and tasks.

#include "scheduler/scheduler.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "scheduler/accounts.hpp"

namespace hibana::detail {

Commands Scheduler::step_defined(std::shared_ptr<const Step> step) {
  const auto [known, fresh] = board_.steps.try_emplace(step->id, step);
  if (fresh) return {};
  Stock* stock = board_.catalogue.find(step->id);
  if (stock != nullptr && known->second->caching && !step->caching) {
    stock->holders = Holders(step->partitions);
    std::ranges::fill(stock->stored_since, 0);
    board_.release_everywhere(step->id);
    outdate_runs_on(step->id);
  }
  known->second = std::move(step);
  return settle();
}

// A running job can lose an ancestor, when a checkpoint cuts the lineage under it.
Commands Scheduler::step_released(NodeId node) {
  board_.steps.erase(node);
  if (!board_.catalogue.forget_node(node)) return {};
  jobs_.forget(node);
  outdate_runs_on(node);
  released_.push_back(node);
  return settle();
}

Commands Scheduler::job_submitted(int job, NodeId action, const std::vector<int>& partitions) {
  growth_.job_submitted();
  jobs_.submit(job, action, partitions);
  return settle();
}

Commands Scheduler::job_cancelled(int job) {
  jobs_.end(job, Failure::cancellation());
  return settle();
}

Commands Scheduler::task_ended(ExecutorId executor, TaskReport report) {
  if (!board_.tasks.contains(report.task)) {
    const bool handed_over = departures_.hand_over_ended(executor, report);
    for (const Holding& gone : report.evicted) note_gone(gone);
    if (!handed_over) return {};  // Repeated, or from an executor that was given up.
    if (report.failure) act_on(*report.failure);
    return settle();
  }
  Launched task = retire(report.task);
  const std::optional<Failure> failure = report.failure;
  board_.commands.emplace_back(account_of(board_, task, report));
  for (const Holding& kept : report.kept) note_kept(task, kept);
  for (const Holding& gone : report.evicted) note_gone(gone);
  if (task.run != nullptr) task.run->task_ended(task, report);
  if (failure) act_on(*failure);
  return settle();
}

void Scheduler::act_on(const Failure& failure) {
  if (failure.kind == Failure::Kind::evicted) {
    note_gone({.node = failure.node, .partition = failure.partition, .holder = failure.executor});
  } else if (failure.kind == Failure::Kind::unreachable) {
    lose(failure.executor, {.reason = failure.message});
  }
}

Commands Scheduler::page_arrived(ResultPage page) {
  const auto task = board_.tasks.find(page.task);
  if (task == board_.tasks.end() || task->second.run == nullptr) return {};
  task->second.run->page_arrived(task->second, page);
  return settle();
}

Commands Scheduler::checkpoint_committed(CheckpointId checkpoint) {
  jobs_.for_each_run([&](StageRun& run) { run.checkpoint_committed(checkpoint); });
  if (jobs_.checkpoint_kept(checkpoint.stage) != checkpoint) {
    board_.commands.emplace_back(command::DeleteCheckpoint{checkpoint});
  }
  return settle();
}

bool Scheduler::winding_down(int job) const {
  return std::ranges::any_of(board_.tasks | std::views::values, [&](const Launched& task) {
    return task.job == job && task.run == nullptr;
  });
}

Launched Scheduler::retire(TaskId id) {
  Launched task = board_.retire(id);
  const auto of_same_stage = [&](const auto& other) { return other.second.stage == task.stage; };
  if (!task.stage->placement.empty() && std::ranges::none_of(board_.tasks, of_same_stage)) {
    const int stage = task.stage->id;
    board_.commands.emplace_back(command::SweepCheckpoints{stage, jobs_.checkpoint_kept(stage)});
  }
  return task;
}

// A root's output is its run's business. This is for the caches that a task filled on the way.
void Scheduler::note_kept(const Launched& task, const Holding& kept) {
  const auto step = board_.steps.find(kept.node);
  if (kept.node == task.stage->root || step == board_.steps.end() ||
      board_.roster.find(kept.holder) == nullptr) {
    return;
  }
  if (step->second->caching) {
    board_.catalogue.of(*step->second).holders.add(kept.partition, kept.holder);
  } else {
    board_.commands.emplace_back(command::Send{kept.holder, ReleaseBlocks{kept.node}});
  }
}

void Scheduler::note_gone(const Holding& gone) {
  if (Stock* stock = board_.catalogue.find(gone.node)) {
    stock->holders.remove(gone.partition, gone.holder);
  }
}

void Scheduler::outdate_runs_on(NodeId node) {
  jobs_.for_each_run([&](StageRun& run) {
    if (run.relies_on(node)) run.outdate();
  });
}

Commands Scheduler::settle() {
  jobs_.advance(last_loss_);
  std::erase_if(released_, [&](NodeId node) {
    for (const auto& [id, task] : board_.tasks) {
      if (task.stage->root == node || task.stage->stored.contains(node)) return false;
    }
    if (departures_.moves(node)) return false;
    board_.release_everywhere(node);
    return true;
  });
  return std::exchange(board_.commands, {});
}

}  // namespace hibana::detail
