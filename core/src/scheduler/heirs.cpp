#include "scheduler/heirs.hpp"

#include <algorithm>

namespace hibana::detail {

std::optional<std::vector<Holding>> copies_needed(Board& board, const Seat& leaver) {
  // One that was called back takes nothing until its own hand-over has reported, or else that
  // report could be taken to be about blocks that came later.
  std::vector<ExecutorId> heirs = board.roster.at_work();
  std::erase_if(heirs, [&](ExecutorId heir) { return board.roster.find(heir)->hand_over; });

  std::vector<Holding> copies;
  for (const auto [node, partition, self] : board.catalogue.held_by(leaver.executor)) {
    const Holders& holders = board.catalogue.find(node)->holders;
    const auto staying = std::ranges::count_if(holders.of(partition), [&](ExecutorId holder) {
      return board.roster.find(holder)->at_work();
    });
    if (staying == 0 && heirs.empty()) return std::nullopt;
    const auto& caching = board.steps.at(node)->caching;
    if (staying >= (caching && caching->level.replicated ? 2 : 1)) continue;
    // After a refusal, another heir is tried.
    for (std::size_t i = 0; i < heirs.size(); ++i) {
      const ExecutorId heir = heirs[(partition + leaver.failed_departures + i) % heirs.size()];
      if (holders.has(partition, heir)) continue;
      copies.push_back({node, partition, heir});
      break;
    }
  }
  return copies;
}

}  // namespace hibana::detail
