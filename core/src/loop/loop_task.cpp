#include "loop/loop_task.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace hibana::detail {

LoopTask::LoopTask(Site& site, PostOffice& post_office, std::shared_ptr<const Stage> stage)
    : stage_(std::move(stage)),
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

void LoopTask::work(int worker) {
  cores_.claim();
  int current = 0;
  std::optional<Failure> failure;
  try {
    run_rounds(worker, current);
  } catch (const Aborted&) {
    failure = Failure{.kind = Failure::Kind::aborted};
  } catch (...) {
    failure = Failure::current("a loop", current);
  }
  if (failure) post_office_.close(stage_->id);
  for (std::size_t i = worker; i < partitions_.size(); i += workers_) partitions_[i].discard();
  leave(std::move(failure), current);
}

void LoopTask::run_rounds(int worker, int& current) {
  if (!mailbox_) throw Aborted{};
  std::span<Frame> arrived;
  for (std::int64_t round = 0;; ++round) {
    bool finished = true;
    for (std::size_t i = worker; i < partitions_.size(); i += workers_) {
      if (partitions_[i].finished()) continue;  // Those that wait for it will fail.
      current = partitions_[i].index();
      Frame frame = partitions_[i].advance(arrived);
      finished = finished && frame.finished;
      post(std::move(frame));  // It travels while the next partition computes.
    }
    if (finished) return;
    arrived = mailbox_->collect(round, loop_.site.config.poll(2000));
    if (arrived.empty()) throw Aborted{};
  }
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

void LoopTask::leave(std::optional<Failure> failure, int partition) {
  {
    const std::scoped_lock lock(mutex_);
    // An abort is only ever the echo of another failure.
    const auto rank = [](const Failure& of, int at) {
      return std::pair(of.kind == Failure::Kind::aborted, at);
    };
    if (failure && (!failure_ || rank(*failure, partition) < rank(*failure_, failed_partition_))) {
      failure_ = std::move(failure);
      failed_partition_ = partition;
    }
    if (++left_ < workers_) return;
  }
  post_office_.close(stage_->id);
  mailbox_.reset();
  TaskReport report{.stage = stage_->id,
                    .partition = partitions_.front().index(),
                    .seconds = watch_.seconds(),
                    .failure = failure_};
  for (const LoopPartition& done : partitions_) report.kept.append_range(done.kept());
  loop_.site.report(std::move(report));
}

}  // namespace hibana::detail
