#pragma once

// Lineage as plain values, which the scheduler reads and executors receive.

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hibana/plan/node.hpp"

namespace hibana::detail {

using NodeId = std::int64_t;
using TaskId = std::int64_t;
using ExecutorId = int;
inline constexpr ExecutorId nowhere = -1;

/// One node of the lineage.
struct Step {
  NodeId id = 0;
  std::string name;
  int partitions = 0;
  Operator compute;
  std::optional<Caching> caching;
  std::vector<NodeId> parents;
  std::vector<Dependency> dependencies;  ///< One for each parent.
  /// Where loops can resume: what a loop or a checkpointed dataset computes, with its ancestors.
  std::optional<std::uint64_t> fingerprint;
  std::string resume_folder;  ///< For such a loop, where its checkpoints outlive the driver.

  /// Whether it runs inside its consumer's stage and not as the root of its own.
  [[nodiscard]] bool narrow() const { return std::holds_alternative<Stream>(compute); }
  [[nodiscard]] bool loop() const { return std::holds_alternative<Resident>(compute); }
};

using Steps = std::map<NodeId, std::shared_ptr<const Step>>;

/// Where a node's output lies.
struct Stored {
  bool shuffled = false;            ///< A block for each reducer, not one for each partition.
  std::vector<ExecutorId> holders;  ///< By partition, or `nowhere`.
};

struct CheckpointId {
  int stage = 0;
  int number = 0;
  bool operator==(const CheckpointId&) const = default;
};

/// An executor that is to be killed on purpose, once a loop publishes this step or a later one.
struct FatalStep {
  ExecutorId executor = nowhere;
  std::int64_t step = 0;
};

/// One attempt at a root and the narrow steps below it. No two attempts share an id, and ids only
/// grow, so a loop uses its stage's id as its epoch.
struct Stage {
  int id = 0;
  NodeId root = 0;
  bool action = false;  ///< Its output goes to the driver.
  Steps steps;
  std::map<NodeId, Stored> stored;     ///< The shuffles, loops and caches that it reads.
  std::vector<ExecutorId> executors;   ///< All that there are, for replicas to go to.
  std::vector<ExecutorId> placement;   ///< For a loop, each partition's executor.
  std::optional<CheckpointId> resume;  ///< For a loop, where to go on from.
  std::vector<FatalStep> fatal_steps;
};

}  // namespace hibana::detail
