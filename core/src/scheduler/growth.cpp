#include "scheduler/growth.hpp"

#include <algorithm>

namespace hibana::detail {

bool Growth::provide(int executors) {
  const auto& bounds = board_.policy.dynamic;
  if (!bounds) return false;
  Roster& roster = board_.roster;
  const int wanted = std::min(executors, bounds->most);
  bool recalled = false;
  for (Seat& seat : roster.seats()) {
    if (!seat.leaving || std::ssize(roster.at_work()) >= wanted) continue;
    board_.recall(seat);
    recalled = true;
  }
  while (std::ssize(roster.seats()) < wanted && board_.now >= paused_until_) {
    board_.commands.emplace_back(command::StartExecutor{roster.add_seat(cores_)});
  }
  return recalled;
}

bool Growth::clock_ticked(const Backlog& backlog) {
  constexpr double interval = 0.5;
  int wanted = board_.policy.dynamic->fewest;
  if (backlog.tasks == 0) calm_at_ = board_.now;
  if (board_.now - calm_at_ >= interval) {
    calm_at_ = board_.now;
    int cores = backlog.tasks;
    for (const auto& [id, task] : board_.tasks) cores += task.cores;
    const int enough = (cores + cores_ - 1) / cores_;
    wanted = std::max(wanted, std::min(enough, 2 * board_.roster.staying()));
  }
  return provide(wanted);
}

void Growth::pause() {
  constexpr double seconds = 30;
  paused_until_ = board_.now + seconds;
}

void Growth::job_submitted() {
  if (board_.roster.seats().empty()) paused_until_ = 0;
}

}  // namespace hibana::detail
