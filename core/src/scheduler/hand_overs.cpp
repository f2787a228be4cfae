#include "scheduler/hand_overs.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "scheduler/placement.hpp"

namespace hibana::detail {

void send_hand_over(Board& board, Seat& sender, std::vector<Holding> copies) {
  sender.hand_over = {++board.last_task, std::move(copies)};
  sender.busy += sender.cores;
  board.commands.emplace_back(command::Send{sender.executor, *sender.hand_over});
}

bool any_copy(const Board& board, FunctionRef<bool(const Holding&)> matches) {
  return std::ranges::any_of(board.roster.seats(), [&](const Seat& seat) {
    return seat.hand_over && std::ranges::any_of(seat.hand_over->copies, matches);
  });
}

bool bring_inputs(Board& board, Stage& loop) {
  const std::vector<ExecutorId> placement = Placement(loop).of_loop();
  std::map<ExecutorId, std::vector<Holding>> by_sender;
  for (auto& [node, stored] : loop.stored) {
    if (!board.steps.at(node)->loop() || stored.holders.size() != placement.size()) continue;
    for (int p = 0; p < std::ssize(placement); ++p) {
      if (board.catalogue.find(node)->holders.has(p, placement[p])) {
        stored.holders[p] = placement[p];
      } else {
        by_sender[stored.holders[p]].push_back({node, p, placement[p]});
      }
    }
  }
  if (by_sender.empty()) return true;
  // No executor sends and takes at once.
  for (auto& [executor, copies] : by_sender) {
    Seat& sender = *board.roster.find(executor);
    const auto for_sender = [&](const Holding& copy) { return copy.holder == executor; };
    if (!sender.at_work() || sender.busy > 0 || sender.failed_departures > 0 ||
        any_copy(board, for_sender)) {
      continue;
    }
    std::erase_if(copies, [&](auto& copy) { return board.roster.find(copy.holder)->hand_over; });
    if (!copies.empty()) send_hand_over(board, sender, std::move(copies));
  }
  return !any_copy(board, [&](const Holding& copy) { return loop.stored.contains(copy.node); });
}

}  // namespace hibana::detail
