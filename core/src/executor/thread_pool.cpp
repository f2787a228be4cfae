#include "executor/thread_pool.hpp"

#include <utility>

namespace hibana::detail {

ThreadPool::ThreadPool(int threads, std::chrono::microseconds poll) : poll_(poll) {
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
  }
}

void ThreadPool::submit(std::unique_ptr<Work> work) {
  {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(work));
    queued_ = true;
  }
  submitted_.notify_one();
}

void ThreadPool::serve(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  auto deadline = Clock::now();
  while (true) {
    while (!queued_ && Clock::now() < deadline) std::this_thread::yield();
    std::unique_lock lock(mutex_);
    if (queue_.empty() && Clock::now() < deadline) continue;
    if (!submitted_.wait(lock, stop, [&] { return !queue_.empty(); })) return;
    auto work = std::move(queue_.front());
    queue_.pop_front();
    queued_ = !queue_.empty();
    lock.unlock();
    while (work->advance()) {
    }
    deadline = Clock::now() + poll_;
  }
}

}  // namespace hibana::detail
