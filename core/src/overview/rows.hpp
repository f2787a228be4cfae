// What an account keeps of each thing that it hears of. Times are seconds into the run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/overview.hpp"
#include "overview/bounded.hpp"
#include "overview/timeline.hpp"

namespace hibana::detail::overview {

struct Period {
  double start = 0;
  std::optional<double> end;

  [[nodiscard]] bool open() const { return !end; }
};

struct JobRow : Period {
  std::string action;
  std::string error;
  std::int64_t stages = 0;
  TaskTotals tasks;
};

/// The most that a task of some neighbouring partitions came to.
struct PartitionPeak {
  double seconds = 0;
  std::uint64_t read = 0;  ///< From a shuffle.
  std::uint64_t written = 0;

  void absorb(const PartitionPeak& other) {
    seconds = std::max(seconds, other.seconds);
    read = std::max(read, other.read);
    written = std::max(written, other.written);
  }
};

struct StageRow : Period {
  int job = 0;
  std::string name;
  int partitions = 0;
  bool loop = false;
  std::shared_ptr<const std::vector<event::LineageStep>> steps;  ///< Copies share them.
  std::int64_t omitted_steps = 0;
  TaskTotals tasks;
  PartitionPeak all;  ///< The sums, where `peaks` has the most, over the tasks that succeeded.
  Series<PartitionPeak, 64> peaks;
  std::int64_t checkpoints = 0;
};

/// A dataset that is cached, or of which something was computed again.
struct DatasetRow {
  event::LineageStep step;  ///< Without its parents.
  std::int64_t stored = 0;
  std::int64_t reuses = 0;  ///< By stages.
  std::int64_t recomputed = 0;
  std::vector<int> recomputed_partitions;  ///< The first few.

  [[nodiscard]] bool open() const { return recomputed > 0; }
};

struct MemoryPeak {
  double seconds = 0;
  event::MemoryUsed used;

  void absorb(const MemoryPeak& other) {
    seconds = std::max(seconds, other.seconds);
    used.counted = std::max(used.counted, other.used.counted);
    used.resident = std::max(used.resident, other.used.resident);
    used.spilled = std::max(used.spilled, other.used.spilled);
  }
};

struct ExecutorRow : Period {
  ExecutorTotals totals;
  event::ExecutorLost loss;
  Lanes lanes;
  Series<MemoryPeak, 200> memory;
};

/// A value's mean over some steps, which is `sum / weight`.
struct StepMean {
  double step = 0;  ///< The last of them.
  double sum = 0;
  double weight = 0;

  void absorb(const StepMean& other) {
    if (other.weight > 0) *this = {other.step, sum + other.sum, weight + other.weight};
  }
};

struct Curve {
  std::string name;
  double total = 0;
  double latest = 0;
  Series<StepMean, 400> means;
};

struct LoopRow {
  std::string name;
  int stage = 0;
  std::int64_t first_step = 0;
  std::int64_t step = 0;
  std::int64_t last_step = 0;
  std::vector<Curve> values;
  Curve computing;
  Curve waiting;
  Series<StepMean, 64> work;  ///< By partition.

  [[nodiscard]] static bool open() { return false; }
};

/// A failure or a notice.
struct Incident {
  double seconds = 0;
  std::string_view kind;  ///< What it befell: "executor", "task" or "job"; or "notice".
  int number = 0;         ///< Of the executor or the job, or of the task's partition.
  int stage = 0;
  int executor = 0;
  std::string text;

  [[nodiscard]] static bool open() { return false; }
};

}  // namespace hibana::detail::overview
