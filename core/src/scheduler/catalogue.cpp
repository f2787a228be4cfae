#include "scheduler/catalogue.hpp"

#include <algorithm>
#include <deque>

namespace hibana::detail {

void Catalogue::record(const Step& step, int partition, ExecutorId holder) {
  holders_.try_emplace(step.id, step.partitions, nowhere).first->second.at(partition) = holder;
}

void Catalogue::forget_executor(ExecutorId executor) {
  for (auto& [node, holders] : holders_) std::ranges::replace(holders, executor, nowhere);
}

bool Catalogue::forget_node(NodeId node) { return holders_.erase(node) > 0; }

std::vector<ExecutorId> Catalogue::holders(const Step& step) const {
  const auto found = holders_.find(step.id);
  return found != holders_.end() ? found->second
                                 : std::vector<ExecutorId>(step.partitions, nowhere);
}

std::vector<int> Catalogue::missing(const Step& step) const {
  const auto where = holders(step);
  std::vector<int> partitions;
  for (int p = 0; p < step.partitions; ++p) {
    if (where[p] == nowhere) partitions.push_back(p);
  }
  return partitions;
}

Cut Catalogue::cut(const Plan& plan, NodeId root) const {
  Cut cut{.stage = {.root = root, .action = root == plan.root}};
  Stage& stage = cut.stage;
  for (std::deque<NodeId> next{root}; !next.empty(); next.pop_front()) {
    const auto& step = plan.steps.at(next.front());
    if (stage.steps.contains(step->id) || stage.stored.contains(step->id)) continue;

    const bool boundary = step->id != root && !step->narrow();
    bool whole = false;
    if (boundary || step->caching) {
      const Stored stored{.shuffled = boundary && !step->loop(), .holders = holders(*step)};
      whole = !std::ranges::contains(stored.holders, nowhere);
      if (!stored.shuffled && !cut.anchor) cut.anchor = step->id;
      if (boundary && !whole) cut.missing = step->id;
      stage.stored.emplace(step->id, stored);
    }
    if (boundary) continue;
    stage.steps.emplace(step->id, step);
    if (!whole) next.insert(next.end(), step->parents.begin(), step->parents.end());
  }
  return cut;
}

}  // namespace hibana::detail
