#pragma once

// What a driver and its executors say to each other, in one process or across several.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "hibana/events.hpp"
#include "hibana/network_use.hpp"
#include "plan/failure.hpp"
#include "plan/plan.hpp"

namespace hibana::detail {

/// For a loop, runs all the partitions placed on this executor; `partition` is the first.
struct RunTask {
  TaskId task = 0;  ///< No two launches share one.
  std::shared_ptr<const Stage> stage;
  int partition = 0;
};

/// The task stops at its next batch or round, and still reports.
struct CancelTask {
  TaskId task = 0;
};

/// The loop stops once its partitions have ended the round that they are in.
struct AbortLoop {
  int stage = 0;
};

struct ReleaseBlocks {
  NodeId node = 0;
};

/// A stored partition: of a cache, of a loop's result, or what one mapper of a shuffle wrote.
struct Holding {
  NodeId node = 0;
  int partition = 0;
  ExecutorId holder = nowhere;
};

/// Copies blocks to other executors, so that this one can leave. It is cancelled, and it reports,
/// as a task does: `kept` has the copies, and `evicted` the blocks that were not there.
struct HandOver {
  TaskId task = 0;
  std::vector<Holding> copies;  ///< Those to be made, with each node's together.
};

/// The executor kills its own process.
struct Die {};

using Order = std::variant<RunTask, CancelTask, AbortLoop, ReleaseBlocks, HandOver, Die>;

/// What one partition of one step added to one accumulator.
struct Tally {
  std::uint64_t accumulator = 0;
  NodeId node = 0;
  int partition = 0;
  bool whole = false;  ///< False if the step was stopped early.
  Parcel value;
};

/// Each `RunTask` gets exactly one, unless its executor is lost.
struct TaskReport {
  TaskId task = 0;
  int partition = 0;
  double seconds = 0;
  std::optional<Failure> failure;
  std::vector<Holding> kept;     ///< By this task, here or as a replica. They stay if it fails.
  std::vector<Holding> evicted;  ///< By this executor, since its last report.
  std::vector<Tally> tallies;    ///< Likewise. They count even if the report is stale.
  Yield result;                  ///< For a shuffle, only its size and checksum.
  NetworkUse network;            ///< By this executor, since its last report.
  double waiting = 0;            ///< These two are as in `event::TaskEnded`.
  event::TaskBytes bytes;
};

/// A page of an action's result that goes ahead of its task's report.
struct ResultPage {
  TaskId task = 0;
  std::size_t index = 0;
  std::uint64_t result_bytes = 0;  ///< Of all the task's pages.
  Parcel page;
};

using Report = std::variant<TaskReport, ResultPage, EventBody>;

/// A place among the pages that an executor holds for one reader.
struct PageCursor {
  int writer = 0;
  std::size_t page = 0;
};

/// Asks for about `bytes` of the pages for one reducer, or of one cached or loop partition.
struct PageRequest {
  NodeId node = 0;
  int partition = 0;
  PageCursor from;
  std::size_t bytes = 0;
};

struct PageReply {
  struct Item {
    int writer = 0;
    std::uint64_t bytes = 0;  ///< As it is stored.
    Parcel page;
  };

  bool held = false;        ///< False if the executor has nothing for that partition.
  std::vector<Item> pages;  ///< In the writers' order.
  std::optional<PageCursor> next;
};

/// Page `index` of the `count` in a cached partition, on its way to a second executor.
struct ReplicaPage {
  NodeId node = 0;
  int partition = 0;
  StorageLevel level;
  std::size_t index = 0;
  std::size_t count = 0;
  Parcel page;
};

/// What an executor knows of a stored partition, beside its pages.
struct BlockRecord {
  enum class Kind : std::uint8_t { cache, shuffle, result };

  Kind kind = Kind::cache;
  StorageLevel level;          ///< A cache's.
  int epoch = 0;               ///< Of the loop that returned a result.
  std::uint64_t checksum = 0;  ///< A shuffle's, as are the pieces.
  std::vector<Piece> pieces;
};

/// Page `index` of the `count` in a block that is being handed over. Only the last has the pieces.
struct HandedPage {
  Holding source;
  BlockRecord record;
  std::size_t index = 0;
  std::size_t count = 0;
  std::size_t bytes = 0;  ///< About what it takes once opened.
  Parcel page;
};

/// All that one loop partition says to one executor in one round.
struct Frame {
  int epoch = 0;
  int partitions = 0;
  int from = 0;
  std::int64_t round = 0;
  bool finished = false;  ///< The sender has returned and says no more.
  bool checkpoint_due = false;
  bool fatal = false;  ///< It is of no round, and is as `Die` to its receiver.
  Parcel notice;
  std::vector<Parcel> letters;  ///< By addressee; empty in a round without letters.
};

}  // namespace hibana::detail
