#include "scheduler/accounts.hpp"

#include <algorithm>
#include <ranges>

namespace hibana::detail {
namespace {

constexpr std::size_t most_steps = 100;

event::LineageStep::Kind kind_of(const Step& step, const Stage& stage) {
  using enum event::LineageStep::Kind;
  if (step.narrow()) return narrow;
  if (step.loop()) return loop;
  return step.id == stage.root && stage.action ? action : shuffle;
}

event::LineageStep describe(const Step& step, const Stage& stage) {
  const auto stored = stage.stored.find(step.id);
  const auto parents = step.parents | std::views::take(most_steps);
  return {.dataset = step.id,
          .name = step.name,
          .kind = kind_of(step, stage),
          .partitions = step.partitions,
          .parents = {parents.begin(), parents.end()},
          .cached = step.caching.has_value(),
          .reused = stored != stage.stored.end() &&
                    !std::ranges::contains(stored->second.holders, nowhere)};
}

}  // namespace

// A child is newer than its parents, so the newest steps hang together from the root.
event::StageStarted account_of(const Board& board, int job, const Stage& stage, int partitions) {
  std::vector<const Step*> steps;
  steps.reserve(stage.steps.size() + stage.stored.size());
  for (const auto& [id, stored] : stage.stored) {
    if (!stage.steps.contains(id)) steps.push_back(board.steps.at(id).get());
  }
  for (const auto& [id, step] : stage.steps) steps.push_back(step.get());
  std::ranges::sort(steps, {}, &Step::id);

  const std::size_t omitted = steps.size() - std::min(steps.size(), most_steps);
  event::StageStarted started{.job = job,
                              .stage = stage.id,
                              .name = stage.steps.at(stage.root)->name,
                              .partitions = partitions,
                              .omitted_steps = static_cast<int>(omitted)};
  started.steps.reserve(steps.size() - omitted);
  for (const Step* step : steps | std::views::drop(omitted)) {
    started.steps.push_back(describe(*step, stage));
  }
  return started;
}

event::TaskEnded account_of(Board& board, const Launched& task, const TaskReport& report) {
  event::TaskEnded ended{.stage = task.stage->id,
                         .partition = task.partition,
                         .executor = task.executor,
                         .seconds = report.seconds,
                         .error = report.failure ? report.failure->message : "",
                         .waiting = report.waiting,
                         .bytes = report.bytes};
  const bool wanted = task.run != nullptr && !report.failure;
  for (const Holding& kept : report.kept) {
    Stock* stock = board.catalogue.find(kept.node);
    const bool replica = kept.holder != task.executor;
    if (stock == nullptr || replica || (kept.node == task.stage->root && !wanted)) continue;
    int& since = stock->stored_since.at(kept.partition);
    if (since == 0) since = board.last_stage;
    ended.stored.emplace_back(kept.node, kept.partition, task.stage->id > since);
  }
  return ended;
}

}  // namespace hibana::detail
