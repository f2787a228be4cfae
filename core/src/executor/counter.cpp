#include "executor/counter.hpp"

#include <thread>

namespace hibana::detail {

void Counter::add(std::uint32_t amount) {
  value_.fetch_add(amount);
  value_.notify_all();
}

void Counter::wait_for(std::uint32_t target, std::chrono::microseconds poll) const {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + poll;
  for (std::uint32_t seen = 0; !reaches(seen = value(), target);) {
    if (Clock::now() < deadline) {
      std::this_thread::yield();
    } else {
      value_.wait(seen);
    }
  }
}

}  // namespace hibana::detail
