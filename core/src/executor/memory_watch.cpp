#include "executor/memory_watch.hpp"

#include <unistd.h>

#include <fstream>

namespace hibana::detail {
namespace {

std::uint64_t resident_bytes() {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<std::uint64_t>(getpagesize());
}

}  // namespace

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
    site_.report(event::MemoryUsed{.executor = site_.config.id,
                                   .counted = site_.budget->used(),
                                   .resident = resident_bytes(),
                                   .spilled = site_.budget->file().written()});
    lock.lock();
    stirred_.wait_for(lock, stop, interval, [] { return false; });
  }
}

}  // namespace hibana::detail
