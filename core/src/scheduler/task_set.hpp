#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "scheduler/stage_run.hpp"
#include "scheduler/strikes.hpp"
#include "scheduler/task_queues.hpp"

namespace hibana::detail {

/// A run of independent tasks, one for each partition, with their retries and speculative copies.
///
/// When a partition fails for good, those after it are called off and those before it go on. So the
/// earliest partition's error wins, whatever the timing.
class TaskSet : public StageRun {
 public:
  TaskSet(Board& board, std::shared_ptr<const Step> root, const std::vector<int>& partitions);

  [[nodiscard]] bool needs_stage() const final { return !stage_ && waiting_ > 0; }
  void adopt(int job, Stage stage) override;
  void dispatch() final;
  [[nodiscard]] bool relies_on(NodeId node) const final;
  void outdate() final;
  void clock_ticked() final;
  [[nodiscard]] int backlog() const final { return waiting_; }
  void task_ended(Launched& task, TaskReport& report) final;
  void task_lost(const Launched& task, const Loss& loss, bool alone) final;
  [[nodiscard]] bool over() const final { return needs_.empty(); }

 protected:
  /// Takes the output of the first task of a partition to succeed.
  virtual void accept(Launched& task, Yield& result) = 0;
  /// Adds those that are not yet being worked on. Only between stages.
  void require(const std::vector<int>& partitions);
  /// Calls off this partition and all later ones.
  void fail_from(int partition, Failure failure);

 private:
  struct Need {
    std::vector<TaskId> running;
    bool waiting = true;
    bool suspect = false;  // It was on an executor that died, so it runs with nothing beside it.
    ExecutorId home = nowhere;
    Strikes strikes;
  };
  using Needs = std::map<int, Need>;

  bool launch_on(Seat& seat);
  void enqueue(int partition, Need& need);
  void dequeue(int partition, Need& need);
  void try_again(int partition, std::optional<Failure> verdict);
  Needs::iterator drop(Needs::iterator need);

  Needs needs_;
  int waiting_ = 0;
  TaskQueues queues_;
  std::vector<double> durations_;  // Of the tasks that succeeded.
};

}  // namespace hibana::detail
