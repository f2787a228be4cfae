#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>

namespace hibana::cli {

enum class Phase : std::uint8_t { read, build, compute, write };

/// Shares out a command's time among the phases, for --timings. It starts in `Phase::read`.
class Stopwatch {
 public:
  /// Ends the current phase. A phase may be entered any number of times.
  void begin(Phase phase);

  /// Counts some of the current phase's time as another's, for a library call that does both.
  void reassign(double seconds, Phase to);

  /// The time between these two counts for no phase.
  void pause() { begin(current_); }
  void resume() { since_ = Clock::now(); }

  /// The seconds so far, as a line of JSON.
  std::string report();

 private:
  using Clock = std::chrono::steady_clock;

  std::array<double, 4> seconds_{};
  Phase current_ = Phase::read;
  Clock::time_point since_ = Clock::now();
};

}  // namespace hibana::cli
