#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace hibana {
namespace event {

struct ExecutorJoined {
  int executor = 0;
  int cores = 0;
  int process = 0;
};

struct ExecutorLost {
  int executor = 0;
  std::string reason;
  bool planned = false;  ///< It was idle and was let go, so nothing failed.
};

struct JobStarted {
  int job = 0;
  std::string action;
};

struct JobEnded {
  int job = 0;
  std::string error;  ///< Empty on success.
};

/// A stage that runs again after a failure has a new number.
struct StageStarted {
  int job = 0;
  int stage = 0;
  std::string name;
  int partitions = 0;  ///< Those that it has to compute.
};

struct StageEnded {
  int job = 0;
  int stage = 0;
};

/// A resident loop is one task on each executor, named by its first partition.
struct TaskEnded {
  int stage = 0;
  int partition = 0;
  int executor = 0;
  double seconds = 0;
  std::string error;  ///< Empty on success. The task may yet run again.
};

/// A loop's own account of a superstep or an iteration.
struct LoopStep {
  std::string loop;
  std::int64_t step = 0;
  std::vector<std::pair<std::string, double>> values;
};

/// Every partition of a loop has stored its state.
struct CheckpointCommitted {
  int stage = 0;
  int number = 0;
};

/// Something that a user should know and that is no error.
struct Notice {
  std::string text;
};

}  // namespace event

using EventBody =
    std::variant<event::ExecutorJoined, event::ExecutorLost, event::JobStarted, event::JobEnded,
                 event::StageStarted, event::StageEnded, event::TaskEnded, event::LoopStep,
                 event::CheckpointCommitted, event::Notice>;

/// Everything observable about an application is one of these, in one stream.
struct Event {
  double seconds = 0;  ///< Since the context was made, when the driver learnt of it.
  EventBody body;
};

/// Called for one event at a time, on any thread. It must be quick, must not throw, and must not
/// use the context or its datasets, except to cancel jobs.
using Listener = std::function<void(const Event&)>;

}  // namespace hibana
