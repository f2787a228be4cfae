#pragma once

#include <functional>
#include <future>
#include <semaphore>
#include <thread>
#include <utility>

namespace hibana::python {

/// Works for Python's main thread, which alone can run signal handlers and so must stay free.
class Deputy {
 public:
  Deputy() = default;
  Deputy(const Deputy&) = delete;
  Deputy& operator=(const Deputy&) = delete;
  ~Deputy() {
    thread_.request_stop();
    asked_.release();
  }

  /// One piece of work at a time.
  std::future<void> start(std::packaged_task<void()> work) {
    if (!thread_.joinable()) thread_ = std::jthread(std::bind_front(&Deputy::serve, this));
    work_ = std::move(work);
    auto done = work_.get_future();
    asked_.release();
    return done;
  }

 private:
  void serve(const std::stop_token& stop) {
    for (asked_.acquire(); !stop.stop_requested(); asked_.acquire()) std::exchange(work_, {})();
  }

  std::packaged_task<void()> work_;
  std::binary_semaphore asked_{0};
  std::jthread thread_;
};

}  // namespace hibana::python
