#include "scheduler/roster.hpp"

#include <algorithm>

namespace hibana::detail {

ExecutorId Roster::add_seat(int cores) {
  return seats_.emplace_back(Seat{.executor = next_id_++, .cores = cores}).executor;
}

std::optional<ExecutorId> Roster::replace(ExecutorId executor) {
  constexpr int most_failed_starts = 3;
  const auto seat = std::ranges::find(seats_, executor, &Seat::executor);
  const int failed_starts = seat->joined ? 0 : seat->failed_starts + 1;
  if (failed_starts == most_failed_starts) {
    seats_.erase(seat);
    return std::nullopt;
  }
  *seat = {.executor = next_id_++, .cores = seat->cores, .failed_starts = failed_starts};
  return seat->executor;
}

Seat* Roster::find(ExecutorId executor) {
  const auto seat = std::ranges::find(seats_, executor, &Seat::executor);
  return seat != seats_.end() ? &*seat : nullptr;
}

std::vector<ExecutorId> Roster::joined() const {
  std::vector<ExecutorId> executors;
  for (const Seat& seat : seats_) {
    if (seat.joined) executors.push_back(seat.executor);
  }
  return executors;
}

bool Roster::awaits_any() const { return !std::ranges::all_of(seats_, &Seat::joined); }

}  // namespace hibana::detail
