#pragma once

#include "scheduler/board.hpp"

namespace hibana::detail {

/// The work that is kept waiting.
struct Backlog {
  int tasks = 0;     ///< Those that lack a core.
  bool any = false;  ///< Loops count here too.
};

/// Adds executors under dynamic allocation, and otherwise does nothing. One that is leaving is
/// called back before a new one is started.
class Growth {
 public:
  explicit Growth(Board& board) : board_(board) {}

  void set_cores(int cores) { cores_ = cores; }
  /// Each executor's.
  [[nodiscard]] int cores() const { return cores_; }
  /// Sees that so many are at work or on their way, within the bounds. Returns whether any was
  /// called back.
  bool provide(int executors);
  /// While tasks wait, the executors double at intervals, up to as many as the tasks can use.
  bool clock_ticked(const Backlog& backlog);
  /// An executor could not be started. None is asked for until a while has passed, or a new job
  /// finds none at all.
  void pause();
  void job_submitted();

 private:
  Board& board_;
  int cores_ = 1;
  double calm_at_ = 0;  // When last no task waited, or executors were added.
  double paused_until_ = 0;
};

}  // namespace hibana::detail
