#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace hibana {
namespace event {

/// The first event.
struct ApplicationStarted {
  std::string name;
  std::string version;                                        ///< Hibana's.
  double time = 0;                                            ///< In seconds since 1970.
  std::vector<std::pair<std::string, std::string>> settings;  ///< By key. Secrets are masked.
};

/// The last event, unless the driver was killed.
struct ApplicationEnded {
  std::string error;  ///< Empty unless the program is known to have failed.
};

struct ExecutorJoined {
  int executor = 0;
  int cores = 0;
  int process = 0;
  std::string host;
  std::uint64_t memory = 0;  ///< Its budget, in bytes.
};

struct ExecutorLost {
  int executor = 0;
  std::string reason;
  bool planned = false;  ///< It was idle and was let go, so nothing failed.
};

/// An executor's bytes, told a few times a second at most, and only while it works.
struct MemoryUsed {
  int executor = 0;
  std::uint64_t counted = 0;   ///< Against its budget: caches, shuffles, operators and loops.
  std::uint64_t resident = 0;  ///< By its whole process.
  std::uint64_t spilled = 0;   ///< To disk, since it joined.
};

struct JobStarted {
  int job = 0;
  std::string action;
};

struct JobEnded {
  int job = 0;
  std::string error;  ///< Empty on success.
};

/// One dataset in a lineage.
struct LineageStep {
  enum class Kind : std::uint8_t { narrow, shuffle, loop, action };

  std::int64_t dataset = 0;  ///< Its parents have lower numbers.
  std::string name;
  Kind kind = Kind::narrow;
  int partitions = 0;
  std::vector<std::int64_t> parents;
  bool cached = false;  ///< It is marked to be kept.
  bool reused = false;  ///< The stage reads all of it from where it lies, and computes none.
};

/// A stage that runs again after a failure has a new number.
struct StageStarted {
  int job = 0;
  int stage = 0;
  std::string name;
  int partitions = 0;  ///< Those that it has to compute.
  /// What it runs and what that reads, parents first, so that its root is the last. Of a very long
  /// chain, only the steps nearest to the root are here.
  std::vector<LineageStep> steps;
  int omitted_steps = 0;
};

struct StageEnded {
  int job = 0;
  int stage = 0;
};

/// The task was sent to its executor. It ends with a `TaskEnded`, or with that executor's loss.
struct TaskStarted {
  int stage = 0;
  int partition = 0;
  int executor = 0;
};

/// What a task moved, in bytes.
struct TaskBytes {
  std::uint64_t input = 0;  ///< From files.
  std::uint64_t shuffle_read = 0;
  std::uint64_t shuffle_written = 0;
  std::uint64_t sent = 0;  ///< To other executors, by a loop.
};

/// A partition of a cache, a shuffle or a loop's result that a task has stored.
struct StoredPartition {
  std::int64_t dataset = 0;
  int partition = 0;
  bool again = false;  ///< It had been stored before, and was lost or evicted.
};

/// A resident loop is one task on each executor, named by its first partition.
struct TaskEnded {
  int stage = 0;
  int partition = 0;
  int executor = 0;
  double seconds = 0;
  std::string error;  ///< Empty on success. The task may yet run again.
  double waiting =
      0;  ///< Of `seconds`, what a loop's threads spent waiting for frames, on average.
  TaskBytes bytes;
  std::vector<StoredPartition> stored;
};

/// How far a running task has got with its files, told a few times a second at most.
struct InputRead {
  int stage = 0;
  int partition = 0;
  std::uint64_t bytes = 0;
  std::uint64_t total = 0;  ///< What this partition has to read; 0 if that is not known.
};

/// A loop's own account of a superstep or an iteration. `Peer::publish` fills in the last three
/// fields.
struct LoopStep {
  std::string loop;
  std::int64_t step = 0;
  std::vector<std::pair<std::string, double>> values;
  std::int64_t last_step = 0;          ///< At which it will stop at the latest; 0 if not known.
  std::vector<double> partition_work;  ///< Optional: for Pregel, each partition's active vertices.
  int stage = 0;
  double computing = 0;  ///< The seconds of the partition's thread, since its last `LoopStep`.
  double waiting = 0;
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
    std::variant<event::ApplicationStarted, event::ApplicationEnded, event::ExecutorJoined,
                 event::ExecutorLost, event::MemoryUsed, event::JobStarted, event::JobEnded,
                 event::StageStarted, event::StageEnded, event::TaskStarted, event::TaskEnded,
                 event::InputRead, event::LoopStep, event::CheckpointCommitted, event::Notice>;

/// Everything observable about an application is one of these, in one stream.
struct Event {
  double seconds = 0;  ///< Since the context was made, when the driver learnt of it.
  EventBody body;
};

/// Called for one event at a time, on any thread. It must be quick, must not throw, and must not
/// use the context or its datasets, except to cancel jobs.
using Listener = std::function<void(const Event&)>;

}  // namespace hibana
