#pragma once

#include <memory>
#include <optional>

#include "scheduler/board.hpp"
#include "scheduler/cut.hpp"

namespace hibana::detail {

/// The work on one root (a shuffle, a loop or an action) until it is done or has failed. The jobs
/// that need it share it, and when the last lets go, its tasks are cancelled.
///
/// A `Stage` says where its inputs lie, so it goes out of date when they move. The run then asks
/// for a new one, and meanwhile the tasks of the old one go on.
class StageRun {
 public:
  StageRun(Board& board, std::shared_ptr<const Step> root);
  StageRun(const StageRun&) = delete;
  StageRun& operator=(const StageRun&) = delete;
  virtual ~StageRun();

  /// Whether it has tasks to launch and no stage for them.
  [[nodiscard]] virtual bool needs_stage() const = 0;
  virtual void adopt(int job, Stage stage) = 0;
  /// Launches what it can. It may reserve seats, to keep later jobs off them.
  virtual void dispatch() = 0;
  /// Whether the tasks that it has yet to launch would read or fill this stored node.
  [[nodiscard]] virtual bool relies_on(NodeId node) const = 0;
  /// Something that its stage relies on may have changed.
  virtual void outdate() = 0;
  virtual void clock_ticked() {}
  /// The tasks that lack a core. A loop has none, since it takes whole executors.
  [[nodiscard]] virtual int backlog() const { return 0; }
  /// It cannot succeed on fewer executors than this.
  [[nodiscard]] virtual int executors_needed() const { return 1; }

  /// These two are for a task that is off the board and was not cancelled.
  virtual void task_ended(Launched& task, TaskReport& report) = 0;
  /// `alone` if nothing else ran on its executor.
  virtual void task_lost(const Launched& task, const Loss& loss, bool alone) = 0;
  /// Follows `task_lost`, if there was any.
  virtual void executor_lost(ExecutorId /*executor*/) { outdate(); }
  virtual void page_arrived(Launched& /*task*/, ResultPage& /*page*/) {}
  virtual void checkpoint_committed(CheckpointId /*checkpoint*/) {}

  [[nodiscard]] virtual bool over() const = 0;
  /// Final once the run is over.
  [[nodiscard]] const std::optional<Failure>& failure() const { return failure_; }
  [[nodiscard]] const Misses& misses() const { return misses_; }

 protected:
  /// Numbers and announces a stage, which becomes the current one.
  void open(int job, Stage stage, int partitions);
  void close();
  /// Whether the task is not to blame for this failure, which a new stage cures.
  bool excuses(const Launched& task, const Failure& failure);

  Board& board_;
  std::shared_ptr<const Step> root_;
  std::shared_ptr<const Stage> stage_;  ///< Null between stages.
  int job_ = 0;                         ///< The one that `stage_` was cut for.
  std::optional<Failure> failure_;

 private:
  Misses misses_;
};

}  // namespace hibana::detail
