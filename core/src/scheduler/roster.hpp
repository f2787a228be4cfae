#pragma once

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "plan/messages.hpp"

namespace hibana::detail {

/// A place for one executor. A replacement takes over its predecessor's, and so is dealt the same
/// partitions.
struct Seat {
  ExecutorId executor = nowhere;
  int cores = 0;
  bool joined = false;
  int busy = 0;
  bool reserved = false;  ///< Being emptied for an earlier job, in this round of dispatching.
  double silence = 0;     ///< Seconds since it was started or last heard from.
  int failed_starts = 0;
  double age = 0;       ///< Seconds since it was started.
  double unneeded = 0;  ///< Seconds since it had a task, or any task was kept waiting.

  bool leaving = false;
  int failed_departures = 0;
  std::optional<HandOver> hand_over;  ///< The one that has yet to report. It holds all the cores.

  std::optional<int> fatal_task;  ///< It is to be killed on purpose, at this one of its next tasks,
  std::optional<std::int64_t> fatal_step;  ///< or at this step of a loop.

  [[nodiscard]] bool at_work() const { return joined && !leaving; }
  [[nodiscard]] bool has_room() const { return at_work() && !reserved && busy < cores; }
  [[nodiscard]] bool idle() const { return has_room() && busy == 0; }
};

/// The executors that there are, and those that are on their way.
class Roster {
 public:
  /// Returns the executor to start for it.
  ExecutorId add_seat(int cores);
  /// Returns the executor to start instead, or nothing if the seat is given up.
  std::optional<ExecutorId> replace(ExecutorId executor);
  void remove(ExecutorId executor);

  /// Null if the executor is lost.
  [[nodiscard]] Seat* find(ExecutorId executor);
  [[nodiscard]] std::span<Seat> seats() { return seats_; }
  [[nodiscard]] std::span<const Seat> seats() const { return seats_; }
  /// Those that have joined and are not leaving, in the order of their seats.
  [[nodiscard]] std::vector<ExecutorId> at_work() const;
  /// Those and the ones on their way.
  [[nodiscard]] int staying() const;
  /// Whether any is on its way, and was started no more than so many seconds ago.
  [[nodiscard]] bool awaits_any(double patience = std::numeric_limits<double>::infinity()) const;

 private:
  std::vector<Seat> seats_;
  ExecutorId next_id_ = 0;
};

}  // namespace hibana::detail
