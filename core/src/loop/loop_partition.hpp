#pragma once

#include <atomic>
#include <coroutine>
#include <optional>
#include <span>
#include <vector>

#include "executor/step_task.hpp"
#include "hibana/loop/peer.hpp"
#include "loop/checkpointer.hpp"

namespace hibana::detail {

/// What a loop's partitions on one executor share.
struct LoopSite {
  Site& site;
  const Stage& stage;
  std::vector<ExecutorId> others;  ///< The loop's other executors.
  int team = 1;
  std::atomic<std::uint64_t> memory_needed = 0;
  std::atomic<bool> cancelled = false;
};

/// Drives one partition's coroutine from round to round, and is its `Peer`.
class LoopPartition final : public Peer {
 public:
  LoopPartition(LoopSite& loop, int index);

  /// Gives the body the last round's frames (none at first), runs it to the end of its next round
  /// and returns the frame that it sends. Throws what the body throws. Its thread has waited
  /// `waited` seconds for those frames.
  Frame advance(std::span<Frame> arrived, double waited);
  [[nodiscard]] bool finished() const { return body_ && body_->await_ready(); }
  /// Drops the body's state, whether or not it has finished.
  void discard();
  [[nodiscard]] const std::vector<Holding>& kept() const { return run_.kept; }
  [[nodiscard]] const event::TaskBytes& bytes() const { return run_.meter.bytes; }

  [[nodiscard]] int index() const override { return task_.partition(); }
  [[nodiscard]] int count() const override { return task_.partitions(); }
  [[nodiscard]] int threads() const override { return loop_.team; }
  [[nodiscard]] int executors() const override { return static_cast<int>(loop_.others.size()) + 1; }
  void require_memory(std::uint64_t bytes, std::string_view purpose) override;
  void publish(EventBody event) override;

 private:
  Rounds<Sheet> run_body();
  void receive(std::span<Frame> arrived);
  void kill_if_fatal(std::int64_t step);
  void hold_memory(std::uint64_t bytes);
  void end_round(Mail& mail, std::coroutine_handle<> next) noexcept override;
  bool read_checkpoint(FunctionRef<void(Reader&)> read) override;
  [[nodiscard]] bool checkpoint_due() const override { return checkpoint_due_; }
  std::string write_checkpoint(FunctionRef<void(Writer&)> write) override;
  void commit_checkpoint(const Gathered<std::string>& errors) override;

  LoopSite& loop_;
  TaskRun run_;
  StepTask task_;
  std::optional<Rounds<Sheet>> body_;
  Mail* mail_ = nullptr;
  std::coroutine_handle<> next_;
  std::int64_t round_ = 0;
  std::uint64_t memory_needed_ = 0;
  std::uint64_t memory_held_ = 0;  // In the budget, so that pages make way.
  Stopwatch since_step_;
  double waited_ = 0;  // Since the last step, too.

  Checkpointer checkpointer_;
  bool checkpoint_due_ = false;
};

}  // namespace hibana::detail
