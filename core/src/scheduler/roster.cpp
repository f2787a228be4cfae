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

void Roster::remove(ExecutorId executor) {
  seats_.erase(std::ranges::find(seats_, executor, &Seat::executor));
}

Seat* Roster::find(ExecutorId executor) {
  const auto seat = std::ranges::find(seats_, executor, &Seat::executor);
  return seat != seats_.end() ? &*seat : nullptr;
}

std::vector<ExecutorId> Roster::at_work() const {
  std::vector<ExecutorId> executors;
  for (const Seat& seat : seats_) {
    if (seat.at_work()) executors.push_back(seat.executor);
  }
  return executors;
}

int Roster::staying() const {
  return static_cast<int>(std::ranges::count(seats_, false, &Seat::leaving));
}

bool Roster::awaits_any(double patience) const {
  return std::ranges::any_of(
      seats_, [&](const Seat& seat) { return !seat.joined && seat.age <= patience; });
}

}  // namespace hibana::detail
