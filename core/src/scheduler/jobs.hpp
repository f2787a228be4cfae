#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hibana/function_ref.hpp"
#include "scheduler/growth.hpp"
#include "scheduler/loop_run.hpp"

namespace hibana::detail {

/// The jobs in hand. Each works on one root at a time, and earlier jobs get free cores first.
/// Whenever a run ends or needs a stage, the job works out afresh what the catalogue lacks, so
/// recovery is the ordinary path.
class Jobs {
 public:
  Jobs(Board& board, Growth& growth) : board_(board), growth_(growth) {}

  void submit(int job, NodeId action, const std::vector<int>& partitions);
  /// Does nothing if the job has ended.
  void end(int job, std::optional<Failure> failure);
  /// Gives up any work on a node that nothing needs any more.
  void forget(NodeId node);
  /// Ends the jobs that are over, cuts the stages that are needed and fills free cores.
  /// `last_loss` is the cause to give if there is no executor.
  void advance(const std::string& last_loss);

  /// Visits each run once.
  void for_each_run(FunctionRef<void(StageRun&)> visit);
  /// For when the executors at work have changed.
  void outdate_runs();
  /// The checkpoint of this stage that a job may go on from, if any.
  [[nodiscard]] std::optional<CheckpointId> checkpoint_kept(int stage) const;
  [[nodiscard]] Backlog backlog() const;
  [[nodiscard]] std::optional<int> oldest() const;

 private:
  struct Goal {
    NodeId root = 0;
    std::shared_ptr<StageRun> run;
  };

  struct Job {
    std::map<NodeId, std::shared_ptr<LatestCheckpoint>> checkpoints;
    std::vector<Goal> goals;  // The action, and then what it waits for, the deepest last.
    std::optional<Failure> failure;
  };

  bool pursue(int id, Job& job, const std::string& last_loss);
  [[nodiscard]] bool waits_for_executors(const StageRun& run, const Cut& cut) const;
  std::shared_ptr<StageRun> run_in_progress(NodeId root);
  std::shared_ptr<StageRun> start_run(Job& job, const std::shared_ptr<const Step>& root);
  std::shared_ptr<LatestCheckpoint> checkpoint_of(NodeId loop);

  Board& board_;
  Growth& growth_;
  std::map<NodeId, std::weak_ptr<StageRun>> shared_runs_;  // Of shuffles and loops.
  std::map<int, Job> jobs_;
};

}  // namespace hibana::detail
