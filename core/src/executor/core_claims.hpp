#pragma once

#include <sched.h>

#include <mutex>

namespace hibana::detail {

/// Spreads threads that work in step over different cores. The kernel often wakes two on one core,
/// and takes longer to part them than a small job lasts. No thread stays pinned.
class CoreClaims {
 public:
  /// Moves the calling thread off its core if another has claimed that one and any is unclaimed.
  void claim();

 private:
  std::mutex mutex_;
  cpu_set_t claimed_{};
};

}  // namespace hibana::detail
