#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

namespace hibana::detail {

/// The bounds within which executors come and go with the work.
struct Elasticity {
  int fewest = 1;
  int most = 1;
  double idle_timeout = 60;
};

/// The settings that the scheduler obeys. Times are in seconds.
struct Policy {
  int attempts = 1;
  double heartbeat_timeout = 30;
  bool speculation = false;
  std::uint64_t result_limit = std::numeric_limits<std::uint64_t>::max();
  std::optional<Elasticity> dynamic;

  /// How often the scheduler expects to be told the time.
  [[nodiscard]] double tick() const { return std::min(heartbeat_timeout / 10, 0.1); }
  [[nodiscard]] double heartbeat_interval() const { return std::min(heartbeat_timeout / 10, 1.0); }
  /// For an executor to join, not counting the time that it spends in its cluster's queue.
  [[nodiscard]] double time_to_join() const { return std::max(heartbeat_timeout, 20.0); }
  /// How long work that would be better off with an executor waits for it, queued or not.
  [[nodiscard]] double patience() const { return dynamic ? 10 : time_to_join(); }
};

}  // namespace hibana::detail
