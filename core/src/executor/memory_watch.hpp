#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "executor/site.hpp"

namespace hibana::detail {

/// Tells the driver of an executor's memory: when work comes, at intervals while it lasts, and once
/// after it. An idle executor's watch sleeps.
class MemoryWatch {
 public:
  explicit MemoryWatch(Site& site);

  /// The executor has been given something to do.
  void stir();

 private:
  void watch(const std::stop_token& stop);

  Site& site_;
  std::mutex mutex_;
  std::condition_variable_any stirred_;
  std::atomic<bool> due_ = false;
  std::jthread thread_;
};

}  // namespace hibana::detail
