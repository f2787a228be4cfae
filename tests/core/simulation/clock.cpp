#include "clock.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

namespace hibana::simulation {
namespace {

thread_local const Clock* in_force = nullptr;

}  // namespace

Clock::Clock() { in_force = this; }
Clock::~Clock() { in_force = nullptr; }

}  // namespace hibana::simulation

// In this program it stands in for the C library's.
extern "C" int clock_gettime(clockid_t which, timespec* time) noexcept {
  const auto* clock = hibana::simulation::in_force;
  if (clock == nullptr || which != CLOCK_MONOTONIC) {
    return static_cast<int>(syscall(SYS_clock_gettime, which, time));
  }
  const auto nanoseconds = static_cast<long>(clock->seconds * 1e9);
  *time = {.tv_sec = nanoseconds / 1'000'000'000, .tv_nsec = nanoseconds % 1'000'000'000};
  return 0;
}
