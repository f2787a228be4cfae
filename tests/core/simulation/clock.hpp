#pragma once

namespace hibana::simulation {

/// While this lives, its thread's monotonic clock stands still unless it is advanced. Executors
/// time their tasks and checkpoints by that clock, so a seed would not replay without it.
class Clock {
 public:
  Clock();
  Clock(const Clock&) = delete;
  Clock& operator=(const Clock&) = delete;
  ~Clock();

  double seconds = 0;
};

}  // namespace hibana::simulation
