#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "plan/plan.hpp"

namespace hibana::detail {

/// Says where a stage's tasks would best run. A task follows the caches and loop results that it
/// reads. What will stay is dealt out evenly, and not to whichever executor is free, because later
/// loops run where it lies.
class Placement {
 public:
  explicit Placement(const Stage& stage);

  /// `nowhere` if any executor will do.
  ExecutorId of_task(int partition);
  /// An executor for each partition. Rounds go at the pace of the fullest, so none gets more than
  /// its share.
  std::vector<ExecutorId> of_loop();

 private:
  struct Survey {
    std::vector<std::pair<ExecutorId, int>> votes;  // The nearest holder first.
    bool stores = false;
  };

  Survey survey(int partition);
  NodeId past_plain_steps(NodeId node);
  [[nodiscard]] int partitions_of(NodeId node) const;

  const Stage& stage_;
  bool anchored_;
  std::unordered_map<NodeId, NodeId> shortcuts_;
};

}  // namespace hibana::detail
