#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plan/messages.hpp"
#include "scheduler/catalogue.hpp"

namespace hibana::detail {

namespace command {

struct Send {
  ExecutorId executor = nowhere;
  Order order;
};
struct Deliver {
  int job = 0;
  int partition = 0;
  std::vector<Parcel> result;
};
struct EndJob {
  int job = 0;
  std::optional<Failure> failure;
};
struct StopExecutor {
  ExecutorId executor = nowhere;
};
struct DeleteCheckpoint {
  CheckpointId checkpoint;
};

}  // namespace command

using Command = std::variant<command::Send, command::Deliver, command::EndJob,
                             command::StopExecutor, command::DeleteCheckpoint, EventBody>;
using Commands = std::vector<Command>;

/// Decides what runs where. It is a pure state machine: each call is an event and returns the
/// commands that follow from it. It has no threads, clocks or sockets.
///
/// A job runs one stage at a time, and earlier jobs get free cores first. Whenever a stage ends,
/// well or not, the next one is derived afresh from what the catalogue lacks, so recovery from a
/// lost executor is the ordinary path.
class Scheduler {
 public:
  Commands executor_joined(const event::ExecutorJoined& joined);
  Commands executor_lost(ExecutorId executor, const std::string& reason);
  /// Jobs are numbered in order of submission.
  Commands job_submitted(int job, std::shared_ptr<const Plan> plan,
                         const std::vector<int>& partitions);
  Commands task_ended(ExecutorId executor, TaskReport report);
  Commands checkpoint_committed(CheckpointId checkpoint);
  Commands node_released(NodeId node);

  [[nodiscard]] int executors() const { return static_cast<int>(executors_.size()); }
  [[nodiscard]] int cores() const;

 private:
  struct Cores {
    int total = 0;
    int busy = 0;
  };

  struct Attempt {
    std::shared_ptr<const Stage> stage;
    std::map<ExecutorId, std::deque<int>> waiting;  // Under `nowhere`, those that may go anywhere.
    std::map<int, ExecutorId> running;              // By partition.
    bool halted = false;

    [[nodiscard]] bool loop() const { return !stage->placement.empty(); }
  };

  struct Job {
    std::shared_ptr<const Plan> plan;
    std::map<int, bool> delivered;  // For each partition that was asked for.
    std::vector<NodeId> roots;      // The stages that wait on each other, the deepest last.
    std::optional<Attempt> attempt;
    std::optional<Failure> failure;
    int failed_partition = 0;
    std::map<NodeId, CheckpointId> checkpoints;
  };

  Commands settle();
  bool start_next_stage(int id, Job& job);
  void start(int id, Job& job, Cut cut, const std::vector<int>& partitions);
  [[nodiscard]] ExecutorId place(const Cut& cut, int partition) const;
  bool dispatch(Attempt& attempt);
  void halt(Attempt& attempt);
  void lose(ExecutorId executor, const std::string& reason);
  void end_job(int id, Job& job);
  std::map<int, Job>::iterator job_running(int stage);

  std::map<ExecutorId, Cores> executors_;
  std::map<int, Job> jobs_;
  Catalogue catalogue_;
  int last_stage_ = 0;
  std::string last_loss_;
  Commands commands_;
};

}  // namespace hibana::detail
