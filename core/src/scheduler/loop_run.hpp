#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "scheduler/stage_run.hpp"
#include "scheduler/strikes.hpp"

namespace hibana::detail {

/// A loop's latest checkpoint. The jobs that ran the loop keep it, since they may yet lose the
/// result, and it is deleted after the last of them.
class LatestCheckpoint {
 public:
  explicit LatestCheckpoint(Board& board) : board_(board) {}
  LatestCheckpoint(const LatestCheckpoint&) = delete;
  LatestCheckpoint& operator=(const LatestCheckpoint&) = delete;
  ~LatestCheckpoint() { replace(std::nullopt); }

  [[nodiscard]] const std::optional<CheckpointId>& id() const { return id_; }
  void replace(std::optional<CheckpointId> next);

 private:
  Board& board_;
  std::optional<CheckpointId> id_;
};

/// A resident loop: one task on each of its executors, which start together and succeed together.
/// If one does not, the others are stopped, and all start again from the latest checkpoint.
class LoopRun final : public StageRun {
 public:
  LoopRun(Board& board, std::shared_ptr<const Step> root,
          std::shared_ptr<LatestCheckpoint> checkpoint);

  [[nodiscard]] bool needs_stage() const override { return !over_ && !draft_ && !stage_; }
  void adopt(int job, Stage stage) override;
  void dispatch() override;
  [[nodiscard]] bool relies_on(NodeId node) const override;
  void outdate() override { draft_.reset(); }
  [[nodiscard]] int executors_needed() const override { return executors_needed_; }
  void task_ended(Launched& task, TaskReport& report) override;
  void task_lost(const Launched& task, const Loss& loss, bool alone) override;
  void executor_lost(ExecutorId executor) override;
  void checkpoint_committed(CheckpointId checkpoint) override;
  [[nodiscard]] bool over() const override { return over_; }

 private:
  /// What has become of the current stage.
  struct Attempt {
    std::set<TaskId> running;
    bool aborted = false;
    int checkpoints = 0;
    std::optional<Failure> thrown;                     // By the earliest partition.
    std::optional<std::pair<Loss, std::string>> loss;  // With the place.
  };

  void abort();
  /// Whether a loop that failed so is to wait for more executors, and try again.
  bool waits_for_room(const Failure& failure);
  void conclude_if_all_ended();

  std::shared_ptr<LatestCheckpoint> checkpoint_;
  std::optional<Stage> draft_;  // It waits for its executors to empty.
  Attempt attempt_;
  Strikes strikes_;
  int executors_needed_ = 1;
  bool over_ = false;
};

}  // namespace hibana::detail
