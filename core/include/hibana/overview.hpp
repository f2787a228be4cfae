#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/events.hpp"

namespace hibana {

enum class RunState : std::uint8_t {
  running,
  finished,
  failed,   ///< The program ended with an error.
  crashed,  ///< Its events stop short of `ApplicationEnded`.
};

/// The state's name, as it is written above.
std::string_view name_of(RunState state);

/// What some tasks came to. Each attempt counts.
struct TaskTotals {
  std::int64_t running = 0;
  std::int64_t succeeded = 0;
  std::int64_t failed = 0;  ///< With an error, or with their executor's loss.
  double seconds = 0;
  double waiting = 0;
  event::TaskBytes bytes;
  std::int64_t recomputed = 0;  ///< Partitions that they stored again.
};

struct ExecutorTotals {
  event::ExecutorJoined joined;
  bool alive = true;
  event::MemoryUsed memory;  ///< The latest.
  TaskTotals tasks;
};

/// A run in numbers, which stay exact however long it is.
struct RunTotals {
  std::string name;
  std::string version;
  RunState state = RunState::running;
  std::string error;
  double time = 0;     ///< Of its start, in seconds since 1970.
  double seconds = 0;  ///< Of its latest event.
  std::int64_t jobs_started = 0;
  std::int64_t jobs_succeeded = 0;
  std::int64_t jobs_failed = 0;
  std::int64_t stages_started = 0;
  std::int64_t stages_ended = 0;
  std::int64_t executors_joined = 0;
  std::int64_t executors_lost = 0;  ///< Without those that were let go.
  std::int64_t executors_released = 0;
  std::int64_t loop_steps = 0;
  std::int64_t checkpoints = 0;
  std::int64_t notices = 0;
  std::uint64_t spilled = 0;
  TaskTotals tasks;
  std::vector<ExecutorTotals> executors;  ///< By number. Of over 512, some are left out.
};

/// An account of one run, folded from its events, for `hibana/page.hpp` to show. Its memory is
/// bounded: it thins or drops old detail, and says so. Any thread may call it at any time.
///
///     auto overview = std::make_shared<Overview>();
///     Context context({}, [overview](const Event& event) { overview->hear(event); });
class Overview {
 public:
  Overview();
  ~Overview();
  Overview(const Overview&) = delete;
  Overview& operator=(const Overview&) = delete;

  /// Quick enough for a listener. Events that make no sense, as from a damaged log, do no harm.
  void hear(const Event& event);

  /// Says that no more events will come. A run that has not ended has then crashed.
  void hear_no_more();

  [[nodiscard]] RunTotals totals() const;

  /// All that the page shows, in a form that may change with any release. Given the `revision`
  /// of an earlier answer, it gives little more than that if nothing has happened since.
  [[nodiscard]] std::string json(std::string_view revision = {}) const;

 private:
  struct Shared;
  std::unique_ptr<Shared> shared_;
};

}  // namespace hibana
