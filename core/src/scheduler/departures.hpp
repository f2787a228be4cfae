#pragma once

#include <vector>

#include "scheduler/board.hpp"
#include "scheduler/jobs.hpp"

namespace hibana::detail {

/// Lets idle executors go, under dynamic allocation, at no cost in work done again.
///
/// One that is leaving gets no tasks. It copies its blocks to those that stay, and is then struck
/// off the catalogue. It is stopped once no running task has been told to look for anything there.
/// If its blocks have nowhere to go, it stays.
class Departures {
 public:
  Departures(Board& board, Jobs& jobs) : board_(board), jobs_(jobs) {}

  void clock_ticked();
  /// Returns false, and does nothing, unless the report is that of a hand-over under way.
  bool hand_over_ended(ExecutorId executor, const TaskReport& report);
  /// Whether a hand-over may yet store something of this node.
  [[nodiscard]] bool moves(NodeId node) const;

 private:
  [[nodiscard]] bool is_due(const Seat& seat) const;
  void choose_leavers();
  void go_on(Seat& seat);
  void note_copy(ExecutorId sender, const Holding& copy);
  void stop(const Seat& seat);

  Board& board_;
  Jobs& jobs_;
};

}  // namespace hibana::detail
