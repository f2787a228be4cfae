#include <algorithm>
#include <utility>

#include "overview/folder.hpp"

namespace hibana::detail::overview {
namespace {

constexpr std::size_t most_named_partitions = 32;

}  // namespace

void Folder::count(int stage, ExecutorRow& executor, auto change) {
  change(totals.tasks);
  change(executor.totals.tasks);
  StageRow* row = account.stages.find(stage);
  if (row == nullptr) return;
  change(row->tasks);
  if (JobRow* job = account.jobs.find(row->job)) change(job->tasks);
}

void Folder::lose_tasks(ExecutorRow& row) {
  const Lanes lanes = std::exchange(row.lanes, {});
  for (const RunningTask& task : lanes.running()) {
    count(task.stage, row, [](TaskTotals& tasks) {
      tasks.running = std::max<std::int64_t>(tasks.running - 1, 0);
      ++tasks.failed;
    });
    draw(task, row.totals.joined.executor, task.queued ? 0 : now - task.since, true);
  }
}

void Folder::operator()(const event::TaskStarted& started) {
  ExecutorRow& row = executor(started.executor);
  const RunningTask task{started.stage, started.partition, now, first_lane(started.stage)};
  if (!row.lanes.start(task, row.totals.joined.cores)) return;
  count(started.stage, row, [](TaskTotals& tasks) { ++tasks.running; });
}

void Folder::operator()(const event::TaskEnded& ended) {
  ExecutorRow& row = executor(ended.executor);
  const auto task = row.lanes.end(ended.stage, ended.partition, now);
  const bool failed = !ended.error.empty();
  const double seconds = sane(ended.seconds);
  const auto again = std::ranges::count_if(ended.stored, &event::StoredPartition::again);
  count(ended.stage, row, [&](TaskTotals& tasks) {
    if (task && tasks.running > 0) --tasks.running;
    ++(failed ? tasks.failed : tasks.succeeded);
    tasks.seconds += seconds;
    tasks.waiting += sane(ended.waiting);
    tasks.bytes.input += ended.bytes.input;
    tasks.bytes.shuffle_read += ended.bytes.shuffle_read;
    tasks.bytes.shuffle_written += ended.bytes.shuffle_written;
    tasks.bytes.sent += ended.bytes.sent;
    tasks.recomputed += again;
  });
  draw(task.value_or(RunningTask{ended.stage, ended.partition, 0, first_lane(ended.stage)}),
       ended.executor, seconds, failed);

  StageRow* stage = account.stages.find(ended.stage);
  for (const event::StoredPartition& stored : ended.stored) note(stored, stage);
  if (failed) {
    fail({now, "task", ended.partition, ended.stage, ended.executor}, ended.error);
  } else if (stage != nullptr) {
    stage->peaks.add_at(std::max(ended.partition, 0),
                        {seconds, ended.bytes.shuffle_read, ended.bytes.shuffle_written});
    stage->all.seconds += seconds;
    stage->all.read += ended.bytes.shuffle_read;
    stage->all.written += ended.bytes.shuffle_written;
  }
}

int Folder::first_lane(int stage) {
  const StageRow* row = account.stages.find(stage);
  return row != nullptr && row->loop ? every_lane : 0;
}

void Folder::draw(const RunningTask& task, int executor, double seconds, bool failed) {
  account.timeline.add({.executor = executor,
                        .lane = task.lane,
                        .start = std::max(task.since, now - seconds),
                        .end = now,
                        .busy = seconds,
                        .stage = task.stage,
                        .partition = task.partition,
                        .failed = failed ? 1 : 0});
}

void Folder::note(const event::StoredPartition& stored, const StageRow* stage) {
  DatasetRow* row = account.datasets.find(stored.dataset);
  if (row == nullptr && stored.again) {
    row = &dataset({.dataset = stored.dataset});
    if (stage != nullptr) {
      const auto step =
          std::ranges::find(*stage->steps, stored.dataset, &event::LineageStep::dataset);
      if (step != stage->steps->end()) dataset(*step);
    }
  }
  if (row == nullptr) return;
  ++(stored.again ? row->recomputed : row->stored);
  auto& named = row->recomputed_partitions;
  if (stored.again && named.size() < most_named_partitions &&
      !std::ranges::contains(named, stored.partition)) {
    named.push_back(stored.partition);
  }
}

}  // namespace hibana::detail::overview
