// The scheduler's events that concern executors: their coming, their silence and their loss.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scheduler/scheduler.hpp"

namespace hibana::detail {

int Scheduler::executors() const {
  const auto& dynamic = board_.policy.dynamic;
  return dynamic ? dynamic->most : board_.roster.staying();
}

std::vector<ExecutorId> Scheduler::joined() const {
  std::vector<ExecutorId> all;
  for (const Seat& seat : board_.roster.seats()) {
    if (seat.joined) all.push_back(seat.executor);
  }
  std::ranges::sort(all);
  return all;
}

bool Scheduler::awaits_executors() const {
  const auto& dynamic = board_.policy.dynamic;
  if (dynamic && (dynamic->fewest == 0 || !board_.roster.at_work().empty())) return false;
  return board_.roster.awaits_any();
}

bool Scheduler::is_short_of(int wanted) const {
  const auto& dynamic = board_.policy.dynamic;
  return board_.roster.staying() < (dynamic ? std::min(dynamic->fewest, 1) : wanted);
}

Commands Scheduler::executors_wanted(int executors, int cores, std::optional<Elasticity> dynamic) {
  board_.policy.dynamic = dynamic;
  growth_.set_cores(cores);
  for (int i = 0; i < executors; ++i) {
    board_.commands.emplace_back(command::StartExecutor{board_.roster.add_seat(cores)});
  }
  return settle();
}

Commands Scheduler::executor_joined(const event::ExecutorJoined& joined) {
  Seat* seat = board_.roster.find(joined.executor);
  if (seat == nullptr || std::exchange(seat->joined, true)) return {};
  seat->silence = seat->unneeded = 0;
  told_of_failed_start_ = false;
  // The stages in hand did not wait for it, and have dealt it nothing.
  if (board_.policy.dynamic || seat->age > board_.policy.patience()) jobs_.outdate_runs();
  board_.commands.emplace_back(EventBody(joined));
  return settle();
}

Commands Scheduler::executor_lost(ExecutorId executor, const Loss& loss) {
  lose(executor, loss);
  return settle();
}

Commands Scheduler::executor_doomed(ExecutorId executor, std::optional<int> task,
                                    std::optional<std::int64_t> step) {
  if (!task && !step) return {command::Send{executor, Die{}}};
  if (Seat* seat = board_.roster.find(executor)) {
    seat->fatal_task = task;
    seat->fatal_step = step;
  }
  return {};
}

// A tick that is very late means that the driver was asleep, and could not have heard anyone.
Commands Scheduler::clock_ticked(double seconds_passed, const std::vector<ExecutorId>& heard) {
  const double timeout = board_.policy.heartbeat_timeout;
  const double time_to_join = board_.policy.time_to_join();
  const double awake = std::min(seconds_passed, 2 * board_.policy.tick());
  board_.now += awake;

  std::vector<std::pair<ExecutorId, std::string>> silent;
  for (Seat& seat : board_.roster.seats()) {
    seat.age += awake;
    seat.silence = std::ranges::contains(heard, seat.executor) ? 0 : seat.silence + awake;
    if (seat.joined && seat.silence > timeout) {
      silent.emplace_back(
          seat.executor,
          fmt::format("it sent no heartbeat for {:g} s (hibana.heartbeat.timeout)", timeout));
    } else if (seat.silence > time_to_join) {
      silent.emplace_back(seat.executor, fmt::format("it did not join in {:g} s", time_to_join));
    }
  }
  for (const auto& [id, task] : board_.tasks) {
    const bool stuck = task.run == nullptr && board_.now - task.started > timeout;
    if (stuck && board_.roster.find(task.executor)->reserved) {
      silent.emplace_back(task.executor, "a cancelled task would not stop, and its core is needed");
    }
  }
  for (const auto& [executor, reason] : silent) lose(executor, {.reason = reason});
  jobs_.for_each_run([](StageRun& run) { run.clock_ticked(); });
  if (board_.policy.dynamic) follow_the_work(awake);
  return settle();
}

void Scheduler::follow_the_work(double seconds_passed) {
  const Backlog backlog = jobs_.backlog();
  for (Seat& seat : board_.roster.seats()) {
    const bool needed = seat.busy > 0 || seat.reserved || backlog.any;
    seat.unneeded = needed ? 0 : seat.unneeded + seconds_passed;
  }
  if (growth_.clock_ticked(backlog)) jobs_.outdate_runs();
  departures_.clock_ticked();
}

void Scheduler::lose(ExecutorId executor, const Loss& loss) {
  const Seat* seat = board_.roster.find(executor);
  if (seat == nullptr) return;
  last_loss_ = fmt::format("executor {} {}: {}", executor,
                           seat->joined ? "was lost" : "did not start", loss.reason);
  if (seat->joined) board_.commands.emplace_back(event::ExecutorLost{executor, loss.reason});
  board_.commands.emplace_back(command::StopExecutor{executor});
  if (seat->leaving) {
    board_.roster.remove(executor);
  } else if (const auto next = board_.roster.replace(executor)) {
    board_.commands.emplace_back(command::StartExecutor{*next});
  } else if (!board_.policy.dynamic) {
    board_.commands.emplace_back(event::Notice{last_loss_ + "; no other will be tried"});
  } else {
    growth_.pause();
    if (!std::exchange(told_of_failed_start_, true)) {
      board_.commands.emplace_back(event::Notice{last_loss_ + "; another may be tried later"});
    }
  }
  board_.catalogue.forget_executor(executor);
  lose_tasks(executor, loss);
  jobs_.for_each_run([&](StageRun& run) { run.executor_lost(executor); });

  // Executors may keep dying with no task to blame, as when a codec crashes while serving a fetch.
  // This bound lies beyond what the tasks' own strikes allow.
  const int most_losses = 4 * (board_.policy.attempts + 1) * std::max(executors(), 1);
  if (const auto job = jobs_.oldest(); job && ++board_.fruitless_losses > most_losses) {
    jobs_.end(*job, Failure{.message = fmt::format("{} executors were lost with no progress; {}",
                                                   board_.fruitless_losses, last_loss_)});
  }
}

void Scheduler::lose_tasks(ExecutorId executor, const Loss& loss) {
  std::vector<TaskId> lost;
  for (const auto& [id, task] : board_.tasks) {
    if (task.executor == executor) lost.push_back(id);
  }
  for (const TaskId id : lost) {
    const Launched task = retire(id);
    if (task.run != nullptr) task.run->task_lost(task, loss, lost.size() == 1);
  }
}

}  // namespace hibana::detail
