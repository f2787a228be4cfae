#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace hibana::detail {

/// A count that threads wait on. Waking a sleeping thread takes longer than a short round or task,
/// so a waiter first polls for a while, yielding its core to any thread that wants it.
class alignas(64) Counter {
 public:
  void add(std::uint32_t amount = 1);
  [[nodiscard]] std::uint32_t value() const { return value_.load(std::memory_order_acquire); }
  /// The count may wrap round.
  [[nodiscard]] bool reached(std::uint32_t target) const { return reaches(value(), target); }
  void wait_for(std::uint32_t target, std::chrono::microseconds poll) const;

 private:
  static bool reaches(std::uint32_t count, std::uint32_t target) {
    return static_cast<std::int32_t>(count - target) >= 0;
  }

  std::atomic<std::uint32_t> value_ = 0;
};

}  // namespace hibana::detail
