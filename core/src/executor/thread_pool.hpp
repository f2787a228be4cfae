#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "executor/workers.hpp"

namespace hibana::detail {

/// A fixed number of threads that run work in the order given.
class ThreadPool final : public Workers {
 public:
  /// An idle thread looks for more work for `poll` before it sleeps.
  ThreadPool(int threads, std::chrono::microseconds poll);

  void submit(std::unique_ptr<Work> work) override;

 private:
  void serve(const std::stop_token& stop);

  std::chrono::microseconds poll_;
  std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::deque<std::unique_ptr<Work>> queue_;
  std::atomic<bool> queued_ = false;  // Whether `queue_` has any, for polling without the lock.
  std::vector<std::jthread> threads_;
};

}  // namespace hibana::detail
