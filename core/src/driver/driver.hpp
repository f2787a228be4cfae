#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "driver/cancellations.hpp"
#include "driver/cluster.hpp"
#include "driver/event_stream.hpp"
#include "driver/ledgers.hpp"
#include "driver/master.hpp"
#include "driver/observers.hpp"
#include "executor/counter.hpp"
#include "hibana/settings.hpp"
#include "io/temporary_path.hpp"
#include "loop/resume_store.hpp"
#include "scheduler/scheduler.hpp"

namespace hibana::detail {

/// Joins the scheduler to the world: feeds it what happens, under one lock, and does what it says.
class Driver final : ClusterObserver {
 public:
  /// Returns once all executors have joined.
  Driver(const Settings& settings, Listener listener);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver() override;

  /// Tells the scheduler of a new step, or of a new form of one.
  void define(std::shared_ptr<const Step> step);
  void release(NodeId node);
  /// For ancestors that are cut off a lineage: the jobs in hand may still be reading them.
  void keep_for_running_jobs(const std::vector<NodePointer>& nodes);
  /// Runs an action for some partitions and returns their results, or throws its failure. `stop`
  /// cancels it, as do the calling thread's tokens.
  std::map<int, std::vector<Parcel>> run(NodeId action, const std::vector<int>& partitions,
                                         std::stop_token stop);

  [[nodiscard]] int executors() const;
  [[nodiscard]] int cores() const;
  [[nodiscard]] std::vector<ExecutorId> executor_numbers() const;
  /// Kills an executor at that task or step or, with neither, now. Then it waits for the loss.
  void kill(ExecutorId executor, std::optional<int> task, std::optional<std::int64_t> step);
  [[nodiscard]] NetworkUse network_use() const;
  Cancellations& cancellations() { return cancellations_; }
  EventStream& events() { return events_; }
  Observers& observers() { return *observers_; }
  /// Null unless `hibana.checkpoint.dir` is set.
  ResumeStore* resume_store() { return resume_store_ ? &*resume_store_ : nullptr; }
  /// A folder that the driver and all executors see. It may be a URL.
  [[nodiscard]] std::string temporary_folder() const;
  Ledgers& ledgers() { return ledgers_; }

 private:
  struct Outcome {
    Counter woken;
    std::atomic<bool> ended = false;
    std::vector<NodePointer> kept;
    std::map<int, std::vector<Parcel>> results;
    std::optional<Failure> failure;
  };

  void open(const Settings& settings);
  std::unique_ptr<Cluster> make_cluster(const Settings& settings, const Master& master);
  void await_executors(std::unique_lock<std::mutex>& lock);
  void joined(const event::ExecutorJoined& executor) override;
  void reported(ExecutorId executor, Report report) override;
  void lost(ExecutorId executor, const Loss& loss) override;
  void execute(Commands commands);
  Commands start(ExecutorId executor);
  Commands send(const command::Send& send);
  void keep_time(const std::stop_token& stop, double tick);
  void let_tasks_stop(int job) const;
  void close();

  Cancellations cancellations_;
  EventStream events_;
  Ledgers ledgers_;
  std::shared_ptr<void> first_listener_;
  std::shared_ptr<void> storage_;       // Its settings, which the removal of temporary files needs.
  std::optional<Observers> observers_;  // It goes after all that may publish.
  std::unique_ptr<DriverFolder> folder_;  // Where the executors are on other hosts.
  std::function<void(std::string)> notify_;
  ExecutorConfig config_;
  std::optional<TemporaryPath> temporary_checkpoints_;
  std::optional<ResumeStore> resume_store_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;  // Whether executors are awaited may have.
  Scheduler scheduler_;
  std::map<int, std::shared_ptr<Outcome>> outcomes_;
  int last_job_ = 0;
  NetworkUse network_use_;
  bool closing_ = false;
  std::unique_ptr<Cluster> cluster_;
  std::jthread clock_;
};

}  // namespace hibana::detail
