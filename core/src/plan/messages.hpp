#pragma once

// What a driver and its executors say to each other, in one process or across several.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "hibana/events.hpp"
#include "plan/failure.hpp"
#include "plan/plan.hpp"

namespace hibana::detail {

/// For a loop, runs all the partitions placed on this executor; `partition` is the first.
struct RunTask {
  std::shared_ptr<const Stage> stage;
  int partition = 0;
};

struct AbortLoop {
  int stage = 0;
};

struct ReleaseBlocks {
  NodeId node = 0;
};

using Order = std::variant<RunTask, AbortLoop, ReleaseBlocks>;

/// Each `RunTask` gets exactly one, unless its executor is lost.
struct TaskReport {
  int stage = 0;
  int partition = 0;
  double seconds = 0;
  std::optional<Failure> failure;
  std::vector<std::pair<NodeId, int>> kept;  ///< The partitions that this executor now holds.
  Parcel result;
};

using Report = std::variant<TaskReport, EventBody>;

struct BlockId {
  NodeId node = 0;
  int partition = 0;
  int reducer = 0;
};

/// All that one loop partition says to one executor in one round.
struct Frame {
  int epoch = 0;
  int partitions = 0;
  int from = 0;
  std::int64_t round = 0;
  bool finished = false;  ///< The sender has returned and says no more.
  bool checkpoint_due = false;
  Parcel notice;
  std::vector<Parcel> letters;  ///< By addressee; empty in a round without letters.
};

}  // namespace hibana::detail
