#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "executor/memory_watch.hpp"
#include "executor/site.hpp"
#include "executor/workers.hpp"
#include "loop/mailbox.hpp"

namespace hibana::detail {

/// Runs tasks and holds their blocks. The same class serves in the driver's process and in one of
/// its own. Every call returns at once. Orders come one at a time; the rest is safe from any
/// thread.
class Executor {
 public:
  /// With no `workers`, it starts a thread for each core, and one that watches its memory.
  Executor(ExecutorConfig config, Transport* transport, std::function<void(Report)> report,
           std::unique_ptr<Workers> workers = nullptr);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  /// Cancels its tasks and waits for them.
  ~Executor();

  void obey(const Order& order);
  void accept(Frame frame);
  [[nodiscard]] BlockStore& blocks() { return site_.blocks; }

 private:
  struct Running {
    std::weak_ptr<std::atomic<bool>> cancelled;  // It expires when the task is over.
    std::optional<int> epoch;                    // A loop's.
  };

  void start(const RunTask& task);
  /// The flag that cancelling this task will set.
  std::shared_ptr<std::atomic<bool>> flag_for(TaskId task);
  void cancel(const Running& task);

  Site site_;
  PostOffice post_office_;
  std::map<TaskId, Running> running_;
  std::unique_ptr<MemoryWatch> memory_watch_;
  std::unique_ptr<Workers> workers_;
};

}  // namespace hibana::detail
