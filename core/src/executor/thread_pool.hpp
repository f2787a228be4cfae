#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace hibana::detail {

/// A fixed number of threads that run work in the order given. Work must not throw.
class ThreadPool {
 public:
  /// An idle thread looks for more work for `poll` before it sleeps.
  ThreadPool(int threads, std::chrono::microseconds poll);

  void submit(std::move_only_function<void()> work);

 private:
  void serve(const std::stop_token& stop);

  std::chrono::microseconds poll_;
  std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::deque<std::move_only_function<void()>> queue_;
  std::atomic<bool> queued_ = false;  // Whether `queue_` has any, for polling without the lock.
  std::vector<std::jthread> threads_;
};

}  // namespace hibana::detail
