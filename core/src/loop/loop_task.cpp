#include "loop/loop_task.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "plan/stage_name.hpp"

namespace hibana::detail {

class LoopTask::Worker final : public Work {
 public:
  Worker(std::shared_ptr<LoopTask> task, int number) : task_(std::move(task)) {
    for (std::size_t i = number; i < task_->partitions_.size(); i += task_->workers_) {
      partitions_.push_back(&task_->partitions_[i]);
    }
  }

  [[nodiscard]] bool ready() const override {
    return round_ == 0 || task_->mailbox_->ready(round_ - 1);
  }

  bool advance() override {
    std::optional<Failure> failure;
    try {
      if (run_round()) return true;
    } catch (...) {
      failure = Failure::current(name_of(*task_->stage_), current_);
      task_->post_office_.close(task_->stage_->id);
    }
    for (LoopPartition* partition : partitions_) partition->discard();
    task_->leave(std::move(failure), round_, waited_);
    return false;
  }

 private:
  // Returns whether any partition goes on.
  bool run_round() {
    std::span<Frame> arrived;
    double waited = 0;
    if (round_ == 0) {
      if (!task_->mailbox_) throw Aborted{};
      if (task_->workers_ > 1) task_->cores_.claim();
    } else {
      const auto watch = ready() ? std::nullopt : std::optional(Stopwatch());
      arrived = task_->mailbox_->collect(round_ - 1, task_->loop_.site.config.poll(2000));
      if (watch) waited = watch->seconds();
      waited_ += waited;
      if (arrived.empty()) throw Aborted{};
    }
    ++round_;
    bool goes_on = false;
    for (LoopPartition* partition : partitions_) {
      if (partition->finished()) continue;  // Those that wait for it will fail.
      current_ = partition->index();
      Frame frame = partition->advance(arrived, waited);
      goes_on = goes_on || !frame.finished;
      task_->post(std::move(frame));  // It travels while the next partition computes.
    }
    return goes_on;
  }

  std::shared_ptr<LoopTask> task_;
  std::vector<LoopPartition*> partitions_;
  std::int64_t round_ = 0;
  int current_ = 0;
  double waited_ = 0;
};

LoopTask::LoopTask(Site& site, PostOffice& post_office, const RunTask& order)
    : id_(order.task),
      stage_(order.stage),
      post_office_(post_office),
      mailbox_(post_office.open(stage_->id, static_cast<int>(stage_->placement.size()))),
      loop_{.site = site, .stage = *stage_} {
  for (const auto [partition, executor] : std::views::enumerate(stage_->placement)) {
    if (executor == site.config.id) {
      partitions_.emplace_back(loop_, static_cast<int>(partition));
    } else if (!std::ranges::contains(loop_.others, executor)) {
      loop_.others.push_back(executor);
    }
  }
  workers_ = std::min(site.config.cores, static_cast<int>(partitions_.size()));
  loop_.team = site.config.cores / workers_;
}

std::vector<std::unique_ptr<Work>> LoopTask::workers_of(const std::shared_ptr<LoopTask>& task) {
  std::vector<std::unique_ptr<Work>> workers;
  for (int i = 0; i < task->workers_; ++i) workers.push_back(std::make_unique<Worker>(task, i));
  return workers;
}

void LoopTask::post(Frame frame) {
  auto letters = std::exchange(frame.letters, {});
  for (const ExecutorId executor : loop_.others) {
    Frame theirs = frame;
    theirs.letters.resize(letters.size());
    for (std::size_t to = 0; to < letters.size(); ++to) {
      if (stage_->placement[to] == executor) theirs.letters[to] = std::move(letters[to]);
    }
    loop_.site.transport->post(executor, theirs);
  }
  frame.letters = std::move(letters);
  mailbox_->put(std::move(frame));
}

void LoopTask::leave(std::optional<Failure> failure, std::int64_t rounds, double waited) {
  {
    const std::scoped_lock lock(mutex_);
    // An abort is only ever the echo of another failure.
    const auto rank = [](const Failure& of) {
      return std::pair(of.kind == Failure::Kind::aborted, of.partition);
    };
    if (failure && (!failure_ || rank(*failure) < rank(*failure_))) failure_ = std::move(failure);
    waited_ += waited;
    if (++left_ < workers_) return;
  }
  post_office_.close(stage_->id);
  mailbox_.reset();
  TaskReport report{.task = id_,
                    .partition = partitions_.front().index(),
                    .seconds = watch_.seconds(),
                    .failure = failure_,
                    .waiting = waited_ / workers_};
  if (report.partition == 0) report.network.rounds = rounds;
  for (const LoopPartition& done : partitions_) {
    report.kept.append_range(done.kept());
    report.bytes.input += done.bytes().input;
    report.bytes.shuffle_read += done.bytes().shuffle_read;
  }
  loop_.site.report(std::move(report));
}

}  // namespace hibana::detail
