#pragma once

#include <functional>
#include <vector>

#include "executor/site.hpp"
#include "executor/thread_pool.hpp"
#include "loop/mailbox.hpp"

namespace hibana::detail {

/// Runs tasks and holds their blocks. The same class serves in the driver's process and in one of
/// its own. Every call is safe from any thread and returns at once.
class Executor {
 public:
  Executor(ExecutorConfig config, Transport* transport, std::function<void(Report)> report);

  void obey(const Order& order);
  void accept(Frame frame) { post_office_.accept(std::move(frame)); }
  [[nodiscard]] BlockStore& blocks() { return site_.blocks; }

 private:
  void run(const RunTask& task);

  Site site_;
  PostOffice post_office_;
  ThreadPool threads_;
};

}  // namespace hibana::detail
