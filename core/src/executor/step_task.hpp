#pragma once

#include <atomic>
#include <cstdint>
#include <utility>
#include <vector>

#include "executor/task_meter.hpp"

namespace hibana::detail {

/// What the steps of one running task share.
struct TaskRun {
  Site& site;
  const Stage& stage;
  const std::atomic<bool>& cancelled;  ///< Once it is set, the next batch throws `Aborted`.
  TaskMeter meter;
  std::vector<Holding> kept;  ///< The partitions that were stored along the way.
};

/// One partition of one step of a stage. Reading a parent makes another, for that parent.
class StepTask final : public Task {
 public:
  StepTask(TaskRun& run, NodeId node, int partition, int depth = 0)
      : run_(run), step_(*run.stage.steps.at(node)), partition_(partition), depth_(depth) {}

  /// Runs a stage's root. A shuffle's pages stay on this executor; an action's are returned.
  Yield produce();
  /// Stores what a loop's partition returned.
  void keep(Sheet result);

  /// The step whose code is running on this thread, if any is.
  static StepTask* running();
  Parcel& tally(std::uint64_t accumulator);

  [[nodiscard]] const Step& step() const { return step_; }
  [[nodiscard]] int partition() const override { return partition_; }
  [[nodiscard]] int partitions() const override { return step_.partitions; }
  void read(int parent, Sink sink) override;
  void read_blocks(FunctionRef<void(const Parcel&)> visit) override;
  void stop_if_cancelled() const override;
  [[nodiscard]] const Limits& limits() const override { return run_.site.limits; }
  [[nodiscard]] std::size_t batch_size() const override;
  [[nodiscard]] bool may_run_again() const override { return run_.site.transport != nullptr; }
  Parcel store(Sheet sheet) override;
  void grow(std::size_t bytes) override;
  void shrink(std::size_t bytes) noexcept override;

 private:
  class Turn;

  void stream(Sink sink);
  void compute(Sink sink);
  bool read_cached(FunctionRef<void(const Parcel&)> visit);
  std::vector<Parcel> fill_cache();
  void replicate(const std::vector<Parcel>& pages);
  void hand_in_tallies(bool whole);

  TaskRun& run_;
  const Step& step_;
  int partition_;
  int depth_;
  std::vector<std::pair<std::uint64_t, Parcel>> tallies_;
};

}  // namespace hibana::detail
