#include "scheduler/cut.hpp"

#include <algorithm>

namespace hibana::detail {

Cut cut_stage(Board& board, NodeId root, const Misses& misses) {
  constexpr int most_misses = 3;
  Cut cut{.stage = {.root = root, .executors = board.roster.at_work()}};
  Stage& stage = cut.stage;
  for (std::vector<NodeId> next{root}; !next.empty();) {
    const auto& step = board.steps.at(next.back());
    next.pop_back();
    if (stage.steps.contains(step->id) || stage.stored.contains(step->id)) continue;

    if (step->id != root && !step->narrow()) {
      const Holders& holders = board.catalogue.of(*step).holders;
      stage.stored[step->id] = {.shuffled = !step->loop(), .holders = holders.first()};
      if (!holders.whole()) cut.missing.push_back(step->id);
      continue;
    }
    stage.steps.emplace(step->id, step);
    if (step->caching) {
      const Holders& holders = board.catalogue.of(*step).holders;
      Stored& stored = stage.stored[step->id] = {.holders = holders.first()};
      const int missed = misses.contains(step->id) ? misses.at(step->id) : 0;
      if (holders.whole() && missed == 0) continue;
      if (missed >= most_misses) std::ranges::fill(stored.holders, nowhere);
      cut.fills_cache = true;
    }
    next.append_range(step->parents);
  }
  return cut;
}

}  // namespace hibana::detail
