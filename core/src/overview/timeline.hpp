#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace hibana::detail::overview {

/// A loop's task has all of its executor's cores.
inline constexpr int every_lane = -1;

/// One task, or several that followed each other in a lane. A lane stands for a core.
struct Bar {
  int executor = 0;
  int lane = 0;
  double start = 0;
  double end = 0;
  double busy = 0;  ///< The tasks' own seconds.
  int stage = 0;    ///< Of the last task, as is the partition.
  int partition = 0;
  std::int64_t tasks = 1;
  std::int64_t failed = 0;
};

struct RunningTask {
  int stage = 0;
  int partition = 0;
  double since = 0;
  int lane = 0;
  bool queued = false;  ///< It has no lane yet.
};

/// The tasks that one executor has been sent and has not finished.
class Lanes {
 public:
  /// False if there are too many to follow.
  bool start(RunningTask task, int cores);
  /// Removes the task if it is here, and gives its lane to the next in the queue.
  std::optional<RunningTask> end(int stage, int partition, double now);

  [[nodiscard]] const std::vector<RunningTask>& running() const { return running_; }

 private:
  std::vector<RunningTask> running_;
};

/// The latest tasks one by one, and older ones joined with their neighbours as far as is needed.
class Timeline {
 public:
  void add(const Bar& bar);

  [[nodiscard]] const std::vector<Bar>& bars() const { return bars_; }
  /// Tasks in no bar, since there were more lanes than there is room for.
  [[nodiscard]] std::int64_t dropped() const { return dropped_; }

 private:
  void join_old();

  std::vector<Bar> bars_;
  double grain_ = 1e-4;  // The longest that a joined bar may be.
  std::int64_t dropped_ = 0;
};

}  // namespace hibana::detail::overview
