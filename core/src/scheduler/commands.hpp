#pragma once

// What the scheduler tells its driver to do.

#include <optional>
#include <variant>
#include <vector>

#include "plan/messages.hpp"

namespace hibana::detail {
namespace command {

struct Send {
  ExecutorId executor = nowhere;
  Order order;
};
struct Deliver {
  int job = 0;
  int partition = 0;
  std::vector<Parcel> pages;
};
struct EndJob {
  int job = 0;
  std::optional<Failure> failure;
};
/// The answer is that the executor has joined, or that it is lost.
struct StartExecutor {
  ExecutorId executor = nowhere;
};
struct StopExecutor {
  ExecutorId executor = nowhere;
  bool planned = false;  ///< It is not needed, and nothing is wrong with it.
};
struct DeleteCheckpoint {
  CheckpointId checkpoint;
};
/// A loop's stage has stopped everywhere, perhaps with checkpoints half written or never heard of.
struct SweepCheckpoints {
  int stage = 0;
  std::optional<CheckpointId> except;
};

}  // namespace command

using Command = std::variant<command::Send, command::Deliver, command::EndJob,
                             command::StartExecutor, command::StopExecutor,
                             command::DeleteCheckpoint, command::SweepCheckpoints, EventBody>;
using Commands = std::vector<Command>;

}  // namespace hibana::detail
