#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "executor/site.hpp"
#include "hibana/stopwatch.hpp"
#include "io/input_meter.hpp"

namespace hibana::detail {

/// Adds up what a task, or one partition of a loop, moves. Now and then it tells the driver how far
/// the reading of files has got.
class TaskMeter final : public InputMeter {
 public:
  TaskMeter(Site& site, const Stage& stage, int partition)
      : site_(site), stage_(stage), partition_(partition) {}

  void expect(std::uint64_t more) override { expected_ += more; }
  void count(std::uint64_t more) override;
  /// For a loop, whose task ends long after its reading: tells that what it began to read is read.
  void catch_up() {
    if (std::exchange(caught_up_, bytes.input) != bytes.input) tell(bytes.input);
  }

  event::TaskBytes bytes;

 private:
  void tell(std::uint64_t total);

  Site& site_;
  const Stage& stage_;
  int partition_;
  std::uint64_t expected_ = 0;
  std::uint64_t caught_up_ = 0;
  std::optional<Stopwatch> silence_;
};

}  // namespace hibana::detail
