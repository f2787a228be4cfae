#include "executor/memory_watch.hpp"

namespace hibana::detail {

MemoryWatch::MemoryWatch(Site& site)
    : site_(site), thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void MemoryWatch::stir() {
  if (due_) return;
  const std::scoped_lock lock(mutex_);
  due_ = true;
  stirred_.notify_one();
}

void MemoryWatch::watch(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds interval(250);
  std::unique_lock lock(mutex_);
  while (stirred_.wait(lock, stop, [&] { return due_.load(); }) && !stop.stop_requested()) {
    due_ = false;  // First, so that no work can start unseen.
    if (site_.unreported > 0) due_ = true;
    lock.unlock();  // Reporting takes the driver's lock, under which `stir` is called.
    site_.report(event::MemoryUsed{.executor = site_.config.id});  // `MemoryNews` fills it in.
    lock.lock();
    stirred_.wait_for(lock, stop, interval, [] { return false; });
  }
}

}  // namespace hibana::detail
