#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>

#include "driver/lineage.hpp"
#include "hibana/plan/lineage_steps.hpp"

namespace hibana::detail {
namespace {

struct Line {
  std::shared_ptr<const Step> step;
  int number = 0;
  NodeId stage = 0;  ///< The earliest root that runs it.
};

/// A parent's id is below its child's, so the map is in an order of computation.
std::map<NodeId, Line> lines_of(const Node& last) {
  std::map<NodeId, Line> lines{{step_of(last)->id, {step_of(last)}}};
  for (auto next = parents_of(last); !next.empty();) {
    const NodePointer node = std::move(next.back());
    next.pop_back();
    const auto step = step_of(*node);
    if (lines.try_emplace(step->id, step).second) next.append_range(parents_of(*node));
  }
  for (auto& [id, line] : lines | std::views::reverse) {
    if (!line.step->narrow() || line.stage == 0) line.stage = id;
    for (const NodeId parent : line.step->parents) {
      NodeId& stage = lines.at(parent).stage;
      stage = stage == 0 ? line.stage : std::min(stage, line.stage);
    }
  }
  return lines;
}

std::string remarks_on(const Step& step) {
  if (!step.narrow()) return step.loop() ? "" : ", shuffle";
  if (!step.caching) return "";
  constexpr std::array media{"in memory and on disk", "in memory", "on disk"};
  const StorageLevel level = step.caching->level;
  return fmt::format(", cached {}{}{}", media.at(std::to_underlying(level.medium)),
                     level.serialised ? ", serialised" : "",
                     level.replicated ? ", replicated" : "");
}

}  // namespace

std::vector<event::LineageStep> lineage_steps(const Node& node) {
  using enum event::LineageStep::Kind;
  std::vector<event::LineageStep> steps;
  for (const auto& [id, line] : lines_of(node)) {
    const Step& step = *line.step;
    steps.push_back({.dataset = id,
                     .name = step.name,
                     .kind = step.narrow() ? narrow : (step.loop() ? loop : shuffle),
                     .partitions = step.partitions,
                     .parents = step.parents,
                     .cached = step.caching.has_value()});
  }
  return steps;
}

std::string explain(const Node& node) {
  auto lines = lines_of(node);
  std::map<NodeId, std::vector<Line*>> stages;
  for (auto& [id, line] : lines) stages[line.stage].push_back(&line);

  std::string text;
  const auto out = std::back_inserter(text);
  int steps = 0;
  for (const auto& [index, stage] : std::views::enumerate(stages | std::views::values)) {
    fmt::format_to(out, "stage {}\n", index + 1);
    for (Line* line : stage) {
      const Step& step = *line->step;
      line->number = ++steps;
      fmt::format_to(out, "  {}. {}", line->number, step.name);
      for (const char* joint = " of "; const NodeId parent : step.parents) {
        fmt::format_to(out, "{}{}", std::exchange(joint, " and "), lines.at(parent).number);
      }
      fmt::format_to(out, " ({} partition{}{})\n", step.partitions, step.partitions == 1 ? "" : "s",
                     remarks_on(step));
    }
  }
  return text;
}

}  // namespace hibana::detail
