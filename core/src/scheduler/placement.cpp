#include "scheduler/placement.hpp"

#include <algorithm>
#include <map>

namespace hibana::detail {

Placement::Placement(const Stage& stage)
    : stage_(stage), anchored_(std::ranges::any_of(stage.stored, [](const auto& entry) {
        return !entry.second.shuffled;
      })) {}

ExecutorId Placement::of_task(int partition) {
  if (!anchored_ || stage_.executors.size() == 1) return nowhere;
  const ExecutorId dealt = stage_.executors[partition % stage_.executors.size()];
  const auto [votes, stores] = survey(partition);
  if (votes.empty()) return stores ? dealt : nowhere;
  return std::ranges::max(
             votes, {},
             [&](const auto& vote) { return std::pair(vote.second, vote.first == dealt); })
      .first;
}

std::vector<ExecutorId> Placement::of_loop() {
  const auto& executors = stage_.executors;
  const int partitions = partitions_of(stage_.root);
  const auto share = (partitions + std::ssize(executors) - 1) / std::ssize(executors);
  std::vector<ExecutorId> placement(partitions, nowhere);
  std::map<ExecutorId, int> load;
  for (int partition = 0; partition < partitions; ++partition) {
    const ExecutorId home = of_task(partition);
    if (home == nowhere || load[home] == share) continue;
    placement[partition] = home;
    ++load[home];
  }
  for (ExecutorId& executor : placement) {
    if (executor != nowhere) continue;
    executor = std::ranges::min(executors, {}, [&](ExecutorId other) { return load[other]; });
    ++load[executor];
  }
  return placement;
}

// Breadth first, down to the stored partitions that the task reads.
Placement::Survey Placement::survey(int partition) {
  constexpr std::size_t most_visits = 1024;
  Survey found;
  std::vector<std::pair<NodeId, int>> visits{{stage_.root, partition}};
  for (std::size_t i = 0; i < visits.size(); ++i) {
    const NodeId node = past_plain_steps(visits[i].first);
    const int part = visits[i].second;
    if (const auto stored = stage_.stored.find(node); stored != stage_.stored.end()) {
      if (stored->second.shuffled) continue;
      if (const ExecutorId holder = stored->second.holders[part]; holder != nowhere) {
        if (!std::ranges::contains(stage_.executors, holder)) continue;  // It is leaving.
        const auto vote = std::ranges::find(found.votes, holder, &std::pair<int, int>::first);
        ++(vote != found.votes.end() ? *vote : found.votes.emplace_back(holder, 0)).second;
        continue;
      }
      found.stores = true;
    }
    const Step& step = *stage_.steps.at(node);
    for (std::size_t p = 0; p < step.parents.size() && visits.size() < most_visits; ++p) {
      const NodeId parent = step.parents[p];
      auto [from, end] = step.dependencies[p].range(part, step.partitions, partitions_of(parent));
      for (; from < end && visits.size() < most_visits; ++from) visits.emplace_back(parent, from);
    }
  }
  return found;
}

// A run of steps that each read the same partition of one parent is walked once for all tasks.
NodeId Placement::past_plain_steps(NodeId node) {
  const auto [shortcut, fresh] = shortcuts_.try_emplace(node, node);
  NodeId& end = shortcut->second;
  while (fresh && !stage_.stored.contains(end)) {
    const Step& step = *stage_.steps.at(end);
    if (step.parents.size() != 1 || step.dependencies[0].kind != Dependency::Kind::slice ||
        partitions_of(step.parents[0]) != step.partitions) {
      break;
    }
    end = step.parents[0];
  }
  return end;
}

int Placement::partitions_of(NodeId node) const {
  const auto step = stage_.steps.find(node);
  return step != stage_.steps.end() ? step->second->partitions
                                    : static_cast<int>(stage_.stored.at(node).holders.size());
}

}  // namespace hibana::detail
