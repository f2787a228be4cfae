#include "overview/account.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <variant>

namespace hibana::detail::overview {
namespace {

constexpr std::size_t most_settings = 300;
constexpr std::size_t most_steps = 64;
constexpr std::size_t most_parents = 16;
constexpr std::size_t longest_step_name = 100;
constexpr std::size_t most_named_partitions = 32;

event::LineageStep without_parents(const event::LineageStep& step) {
  return {.dataset = step.dataset,
          .name = clipped(step.name, longest_step_name),
          .kind = step.kind,
          .partitions = step.partitions,
          .cached = step.cached,
          .reused = step.reused};
}

/// A call for each kind of event.
struct Folder {
  Account& account;
  RunTotals& totals = account.totals;
  double now = totals.seconds;

  void operator()(const event::ApplicationStarted& started) {
    totals.name = clipped(started.name);
    totals.version = clipped(started.version);
    totals.time = sane(started.time);
    account.settings.clear();
    for (const auto& [key, value] : started.settings | std::views::take(most_settings)) {
      account.settings.emplace_back(clipped(key), clipped(value, longest_message / 4));
    }
  }

  void operator()(const event::ApplicationEnded& ended) {
    totals.state = ended.error.empty() ? RunState::finished : RunState::failed;
    totals.error = clipped(ended.error, longest_message);
  }

  void operator()(const event::ExecutorJoined& joined) {
    ++totals.executors_joined;
    ExecutorRow& row = executor(joined.executor);
    row.start = now;
    row.totals.joined = {joined.executor, joined.cores, joined.process, clipped(joined.host),
                         joined.memory};
  }

  void operator()(const event::ExecutorLost& lost) {
    ++(lost.planned ? totals.executors_released : totals.executors_lost);
    ExecutorRow& row = executor(lost.executor);
    row.end = now;
    row.totals.alive = false;
    row.loss = {lost.executor, clipped(lost.reason), lost.planned};
    if (!lost.planned) fail({.kind = "executor", .number = lost.executor}, lost.reason);
    const Lanes lanes = std::exchange(row.lanes, {});
    for (const RunningTask& task : lanes.running()) {
      count(task.stage, row, [](TaskTotals& tasks) {
        tasks.running = std::max<std::int64_t>(tasks.running - 1, 0);
        ++tasks.failed;
      });
      draw(task, lost.executor, task.queued ? 0 : now - task.since, true);
    }
  }

  void operator()(const event::MemoryUsed& used) {
    ExecutorRow& row = executor(used.executor);
    const std::uint64_t before = std::exchange(row.totals.memory, used).spilled;
    totals.spilled += used.spilled - before;
    row.memory.add({now, used});
  }

  void operator()(const event::JobStarted& started) {
    ++totals.jobs_started;
    account.jobs[started.job] = {{.start = now}, clipped(started.action)};
  }

  void operator()(const event::JobEnded& ended) {
    ++(ended.error.empty() ? totals.jobs_succeeded : totals.jobs_failed);
    if (!ended.error.empty()) fail({.kind = "job", .number = ended.job}, ended.error);
    if (JobRow* row = account.jobs.find(ended.job)) {
      row->end = now;
      row->error = clipped(ended.error, longest_message);
    }
  }

  void operator()(const event::StageStarted& started) {
    ++totals.stages_started;
    if (JobRow* job = account.jobs.find(started.job)) ++job->stages;
    const auto steps = std::span(started.steps).last(std::min(started.steps.size(), most_steps));
    auto kept = std::make_shared<std::vector<event::LineageStep>>();
    kept->reserve(steps.size());
    for (const event::LineageStep& step : steps) {
      kept->emplace_back(without_parents(step))
          .parents.assign_range(step.parents | std::views::take(most_parents));
      if (step.cached) dataset(step).reuses += step.reused ? 1 : 0;
    }
    StageRow& row = account.stages[started.stage] = {{.start = now}, started.job};
    row.name = clipped(started.name);
    row.partitions = started.partitions;
    row.loop = !steps.empty() && steps.back().kind == event::LineageStep::Kind::loop;
    row.steps = std::move(kept);
    row.omitted_steps = started.omitted_steps + std::ssize(started.steps) - std::ssize(steps);
  }

  void operator()(const event::StageEnded& ended) {
    ++totals.stages_ended;
    if (StageRow* row = account.stages.find(ended.stage)) row->end = now;
  }

  void operator()(const event::TaskStarted& started) {
    ExecutorRow& row = executor(started.executor);
    const RunningTask task{started.stage, started.partition, now, first_lane(started.stage)};
    if (!row.lanes.start(task, row.totals.joined.cores)) return;
    count(started.stage, row, [](TaskTotals& tasks) { ++tasks.running; });
  }

  void operator()(const event::TaskEnded& ended) {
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

  void operator()(const event::InputRead& /*read*/) {}

  void operator()(const event::LoopStep& step) { fold_loop_step(account, step); }

  void operator()(const event::CheckpointCommitted& committed) {
    ++totals.checkpoints;
    if (StageRow* row = account.stages.find(committed.stage)) ++row->checkpoints;
  }

  void operator()(const event::Notice& notice) {
    ++totals.notices;
    account.notices.append() = {
        .seconds = now, .kind = "notice", .text = clipped(notice.text, longest_message)};
  }

  /// One who began to listen late has not heard it join.
  ExecutorRow& executor(int number) {
    ExecutorRow& row = account.executors[number];
    row.totals.joined.executor = number;
    return row;
  }

  DatasetRow& dataset(const event::LineageStep& step) {
    DatasetRow& row = account.datasets[step.dataset];
    row.step = without_parents(step);
    return row;
  }

  int first_lane(int stage) {
    const StageRow* row = account.stages.find(stage);
    return row != nullptr && row->loop ? every_lane : 0;
  }

  /// Makes one change to all the totals that a task is part of.
  void count(int stage, ExecutorRow& executor, auto change) {
    change(totals.tasks);
    change(executor.totals.tasks);
    StageRow* row = account.stages.find(stage);
    if (row == nullptr) return;
    change(row->tasks);
    if (JobRow* job = account.jobs.find(row->job)) change(job->tasks);
  }

  void draw(const RunningTask& task, int executor, double seconds, bool failed) {
    account.timeline.add({.executor = executor,
                          .lane = task.lane,
                          .start = std::max(task.since, now - seconds),
                          .end = now,
                          .busy = seconds,
                          .stage = task.stage,
                          .partition = task.partition,
                          .failed = failed ? 1 : 0});
  }

  void note(const event::StoredPartition& stored, const StageRow* stage) {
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

  void fail(Incident incident, std::string_view text) {
    incident.seconds = now;
    incident.text = clipped(text, longest_message);
    account.failures.append() = std::move(incident);
  }
};

}  // namespace

void fold(Account& account, const Event& event) {
  account.totals.seconds = std::max(account.totals.seconds, sane(event.seconds));
  std::visit(Folder{account}, event.body);
}

}  // namespace hibana::detail::overview
