#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "hibana/events.hpp"

namespace hibana::detail {

/// How far the work in hand has got, as the events tell it. Times are the events' own.
class Progress {
 public:
  struct Status {
    std::string text;                ///< What matters least comes last. It is not escaped.
    std::optional<double> fraction;  ///< Of the work that is done, if that is known.
  };

  void hear(const Event& event);

  /// When the oldest job in hand began, if there is one, or the loop that it is a step of.
  [[nodiscard]] std::optional<double> job_began() const;
  /// When the latest run of jobs began. A moment between two jobs does not end a run.
  [[nodiscard]] double run_began() const { return run_began_; }
  /// Whether the latest job is a step of a loop that the driver runs.
  [[nodiscard]] bool in_loop_of_jobs() const { return loop_of_jobs_.step.has_value(); }
  [[nodiscard]] bool has_stage() const { return !stages_.empty(); }
  /// Of the oldest stage in hand. There must be one.
  [[nodiscard]] Status status(double now) const;

 private:
  struct Stage {
    std::string name;
    int partitions = 0;
    bool loop = false;
    double began = 0;

    int tasks_done = 0;
    std::uint64_t bytes_done = 0;             // By those tasks.
    std::map<int, event::InputRead> reading;  // By the others, or by a loop's partitions.
    double read_at = 0;

    std::optional<event::LoopStep> step;  // The latest,
    double step_at = 0;
    std::int64_t first_step = 0;  // and the first of its series.
    double first_step_at = 0;
  };

  Stage* find(int stage);
  static Status of_tasks(const Stage& stage, double now);
  static Status of_steps(const Stage& stage, const event::LoopStep& step);

  std::map<int, double> jobs_;  // With when each began.
  std::map<int, Stage> stages_;
  Stage loop_of_jobs_;  // Its steps have no stage. Each holds for the one job that follows.
  bool step_is_new_ = false;
  double run_began_ = 0;
  std::optional<double> idle_since_;
};

}  // namespace hibana::detail
