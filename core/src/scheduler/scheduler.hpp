#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scheduler/board.hpp"
#include "scheduler/departures.hpp"
#include "scheduler/jobs.hpp"

namespace hibana::detail {

/// Decides what runs where. It is a pure state machine: each call is an event and returns the
/// commands that follow from it. It has no threads, clocks or sockets.
///
/// Orders must reach an executor in the order given, and a task's pages must come before its
/// report. Beyond that, what executors say may be late, repeated or out of order.
class Scheduler {
 public:
  explicit Scheduler(const Policy& policy) : board_{.policy = policy} {}

  /// Those to begin with. With `dynamic`, they then come and go, and all have as many cores.
  Commands executors_wanted(int executors, int cores, std::optional<Elasticity> dynamic = {});
  Commands executor_joined(const event::ExecutorJoined& joined);
  Commands executor_lost(ExecutorId executor, const Loss& loss);
  /// Has an executor killed on purpose: at once, or at the task or the step that is given.
  Commands executor_doomed(ExecutorId executor, std::optional<int> task,
                           std::optional<std::int64_t> step);
  /// Is due every `Policy::tick`, with the executors that were heard from since the last time.
  /// One that waits in its cluster's queue counts as heard.
  Commands clock_ticked(double seconds_passed, const std::vector<ExecutorId>& heard);

  /// A new step, whose parents are known, or a new form of a known one.
  Commands step_defined(std::shared_ptr<const Step> step);
  /// Comes after its children's release, and after the end of any job of which it is the action.
  Commands step_released(NodeId node);

  /// Jobs are numbered in order of submission.
  Commands job_submitted(int job, NodeId action, const std::vector<int>& partitions);
  Commands job_cancelled(int job);

  Commands task_ended(ExecutorId executor, TaskReport report);
  Commands page_arrived(ResultPage page);
  Commands checkpoint_committed(CheckpointId checkpoint);

  /// These two include replacements that are on their way, so that a loss does not change the
  /// shape of the datasets that are made just then. For the same reason, under dynamic allocation
  /// they are the most that there may be.
  [[nodiscard]] int executors() const;
  [[nodiscard]] int cores() const { return executors() * growth_.cores(); }
  /// Those that have joined and are not lost, in rising order.
  [[nodiscard]] std::vector<ExecutorId> joined() const;
  [[nodiscard]] const Policy& policy() const { return board_.policy; }
  /// Whether the application has yet to start. Under dynamic allocation one executor is enough, or
  /// none if that is the minimum.
  [[nodiscard]] bool awaits_executors() const;
  /// Once it awaits none: whether it has too few to start, of those that were wanted.
  [[nodiscard]] bool is_short_of(int wanted) const;
  [[nodiscard]] const std::string& last_loss() const { return last_loss_; }
  /// Whether a task that was launched for this job has been cancelled and has yet to stop.
  [[nodiscard]] bool winding_down(int job) const;

 private:
  Commands settle();
  Launched retire(TaskId id);
  void lose(ExecutorId executor, const Loss& loss);
  void lose_tasks(ExecutorId executor, const Loss& loss);
  void follow_the_work(double seconds_passed);
  void act_on(const Failure& failure);
  void note_kept(const Launched& task, const Holding& kept);
  void note_gone(const Holding& gone);
  void outdate_runs_on(NodeId node);

  Board board_;
  Growth growth_{board_};
  Jobs jobs_{board_, growth_};
  Departures departures_{board_, jobs_};
  std::vector<NodeId> released_;  // Their blocks go once no task may read or write them.
  std::string last_loss_;
  bool told_of_failed_start_ = false;  // Since an executor last joined.
};

}  // namespace hibana::detail
