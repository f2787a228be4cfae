#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace hibana::detail {

/// The settings that the scheduler obeys. Times are in seconds.
struct Policy {
  int attempts = 1;
  double heartbeat_timeout = 30;
  bool speculation = false;
  std::uint64_t result_limit = std::numeric_limits<std::uint64_t>::max();

  /// How often the scheduler expects to be told the time.
  [[nodiscard]] double tick() const { return std::min(heartbeat_timeout / 10, 0.1); }
  [[nodiscard]] double heartbeat_interval() const { return std::min(heartbeat_timeout / 10, 1.0); }
};

}  // namespace hibana::detail
