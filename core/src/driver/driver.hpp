#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "driver/cluster.hpp"
#include "driver/event_stream.hpp"
#include "driver/ledgers.hpp"
#include "executor/counter.hpp"
#include "hibana/settings.hpp"
#include "io/temporary_path.hpp"
#include "loop/resume_store.hpp"
#include "scheduler/scheduler.hpp"

namespace hibana::detail {

/// Joins the scheduler to the world: feeds it what happens, under one lock, and does what it says.
class Driver final : ClusterObserver {
 public:
  Driver(const Settings& settings, Listener listener);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver() override;

  /// Runs the plan's action for some partitions and returns their results, or throws its failure.
  std::map<int, std::vector<Parcel>> run(const std::shared_ptr<const Plan>& plan,
                                         const std::vector<int>& partitions);
  void release(NodeId node);

  [[nodiscard]] int executors() const;
  [[nodiscard]] int cores() const;
  EventStream& events() { return events_; }
  /// Null unless `hibana.checkpoint.dir` is set.
  ResumeStore* resume_store() { return resume_store_ ? &*resume_store_ : nullptr; }
  Ledgers& ledgers() { return ledgers_; }

 private:
  struct Outcome {
    Counter ended;
    std::map<int, std::vector<Parcel>> results;
    std::optional<Failure> failure;
  };

  void joined(const event::ExecutorJoined& executor) override;
  void reported(ExecutorId executor, Report report) override;
  void lost(ExecutorId executor, const std::string& reason) override;
  void execute(Commands commands);
  Commands send(const command::Send& send);

  EventStream events_;
  Ledgers ledgers_;
  std::shared_ptr<void> first_listener_;
  ExecutorConfig config_;
  std::optional<TemporaryPath> temporary_checkpoints_;
  std::optional<ResumeStore> resume_store_;

  mutable std::mutex mutex_;
  Scheduler scheduler_;
  std::map<int, std::shared_ptr<Outcome>> outcomes_;
  int last_job_ = 0;
  bool closing_ = false;
  std::unique_ptr<Cluster> cluster_;
};

}  // namespace hibana::detail
