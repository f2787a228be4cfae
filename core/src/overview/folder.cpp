#include "overview/folder.hpp"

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

event::LineageStep without_parents(const event::LineageStep& step) {
  return {.dataset = step.dataset,
          .name = clipped(step.name, longest_step_name),
          .kind = step.kind,
          .partitions = step.partitions,
          .cached = step.cached,
          .reused = step.reused};
}

}  // namespace

void Folder::operator()(const event::ApplicationStarted& started) {
  totals.name = clipped(started.name);
  totals.version = clipped(started.version);
  totals.time = sane(started.time);
  account.settings.clear();
  for (const auto& [key, value] : started.settings | std::views::take(most_settings)) {
    account.settings.emplace_back(clipped(key), clipped(value, longest_message / 4));
  }
}

void Folder::operator()(const event::ApplicationEnded& ended) {
  totals.state = ended.error.empty() ? RunState::finished : RunState::failed;
  totals.error = clipped(ended.error, longest_message);
}

void Folder::operator()(const event::ExecutorJoined& joined) {
  ++totals.executors_joined;
  ExecutorRow& row = executor(joined.executor);
  row.start = now;
  row.totals.joined = {joined.executor, joined.cores, joined.process, clipped(joined.host),
                       joined.memory};
}

void Folder::operator()(const event::ExecutorLost& lost) {
  ++(lost.planned ? totals.executors_released : totals.executors_lost);
  ExecutorRow& row = executor(lost.executor);
  row.end = now;
  row.totals.alive = false;
  row.loss = {lost.executor, clipped(lost.reason), lost.planned};
  if (!lost.planned) fail({.kind = "executor", .number = lost.executor}, lost.reason);
  lose_tasks(row);
}

void Folder::operator()(const event::MemoryUsed& used) {
  ExecutorRow& row = executor(used.executor);
  const std::uint64_t before = std::exchange(row.totals.memory, used).spilled;
  totals.spilled += used.spilled - before;
  row.memory.add({now, used});
}

void Folder::operator()(const event::JobStarted& started) {
  ++totals.jobs_started;
  account.jobs[started.job] = {{.start = now}, clipped(started.action)};
}

void Folder::operator()(const event::JobEnded& ended) {
  ++(ended.error.empty() ? totals.jobs_succeeded : totals.jobs_failed);
  if (!ended.error.empty()) fail({.kind = "job", .number = ended.job}, ended.error);
  if (JobRow* row = account.jobs.find(ended.job)) {
    row->end = now;
    row->error = clipped(ended.error, longest_message);
  }
}

void Folder::operator()(const event::StageStarted& started) {
  ++totals.stages_started;
  if (JobRow* job = account.jobs.find(started.job)) ++job->stages;
  const auto steps = std::span(started.steps).last(std::min(started.steps.size(), most_steps));
  auto kept = std::make_shared<std::vector<event::LineageStep>>();
  kept->reserve(steps.size());
  for (const event::LineageStep& step : steps) {
    kept->emplace_back(without_parents(step))
        .parents.assign_range(step.parents | std::views::take(most_parents));
    if (!step.cached) continue;
    if (DatasetRow& row = dataset(step); step.reused) {
      ++row.reuses;
      row.stored = step.partitions;
    }
  }
  StageRow& row = account.stages[started.stage] = {{.start = now}, started.job};
  row.name = clipped(started.name);
  row.partitions = started.partitions;
  row.loop = !steps.empty() && steps.back().kind == event::LineageStep::Kind::loop;
  row.steps = std::move(kept);
  row.omitted_steps = started.omitted_steps + std::ssize(started.steps) - std::ssize(steps);
}

void Folder::operator()(const event::StageEnded& ended) {
  ++totals.stages_ended;
  if (StageRow* row = account.stages.find(ended.stage)) row->end = now;
}

void Folder::operator()(const event::CheckpointCommitted& committed) {
  ++totals.checkpoints;
  if (StageRow* row = account.stages.find(committed.stage)) ++row->checkpoints;
}

void Folder::operator()(const event::Notice& notice) {
  ++totals.notices;
  account.notices.append() = {
      .seconds = now, .kind = "notice", .text = clipped(notice.text, longest_message)};
}

ExecutorRow& Folder::executor(int number) {
  ExecutorRow& row = account.executors[number];
  row.totals.joined.executor = number;
  return row;
}

DatasetRow& Folder::dataset(const event::LineageStep& step) {
  DatasetRow& row = account.datasets[step.dataset];
  row.step = without_parents(step);
  return row;
}

void Folder::fail(Incident incident, std::string_view text) {
  incident.seconds = now;
  incident.text = clipped(text, longest_message);
  account.failures.append() = std::move(incident);
}

void fold(Account& account, const Event& event) {
  account.totals.seconds = std::max(account.totals.seconds, sane(event.seconds));
  std::visit(Folder{account}, event.body);
}

}  // namespace hibana::detail::overview
