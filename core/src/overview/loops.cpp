#include <algorithm>
#include <cmath>
#include <ranges>

#include "overview/folder.hpp"

namespace hibana::detail::overview {
namespace {

constexpr std::size_t most_values = 8;

LoopRow& loop_of(Account& account, const event::LoopStep& step) {
  std::string name = clipped(step.loop);
  for (const auto& [number, row] : account.loops.rows() | std::views::reverse) {
    if (row.stage != step.stage || row.name != name) continue;
    const bool begins_anew = step.step <= row.first_step && step.step < row.step;
    if (begins_anew) break;
    return account.loops[number];
  }
  return account.loops.append() = {.name = std::move(name),
                                   .stage = step.stage,
                                   .first_step = step.step,
                                   .step = step.step};
}

/// One event may stand for many steps, and several partitions may tell of the same one.
std::int64_t steps_since(const LoopRow& loop, const event::LoopStep& step) {
  const bool only_timed = step.values.size() == 1 && step.values.front().first == "seconds";
  if (only_timed && step.last_step == 0) return 0;  // A phase, such as arranging ratings.
  const double least = loop.values.empty() || step.stage == 0 ? 1 : 0;
  const double gap = static_cast<double>(step.step) - static_cast<double>(loop.step);
  return static_cast<std::int64_t>(std::clamp(gap, least, 1e15));
}

void extend(Curve& curve, StepMean point) {
  if (!std::isfinite(point.sum)) return;
  curve.total += point.sum;
  curve.latest = point.sum / point.weight;
  curve.means.add(point);
}

}  // namespace

void Folder::operator()(const event::LoopStep& step) {
  if (step.values.empty()) return;  // It only marks a moment.
  LoopRow& loop = loop_of(account, step);
  constexpr std::int64_t far_from_overflow = std::int64_t{1} << 62U;
  totals.loop_steps = std::min(totals.loop_steps + steps_since(loop, step), far_from_overflow);
  const auto at = static_cast<double>(step.step);
  const double steps = std::max(at - static_cast<double>(loop.step), 1.0);
  loop.step = step.step;
  loop.last_step = step.last_step;
  extend(loop.computing, {at, sane(step.computing), steps});
  extend(loop.waiting, {at, sane(step.waiting), steps});

  // Pregel tells of quick supersteps together, with their sums. It also cuts graphs up.
  const double weight = step.loop == "pregel" || step.loop == "partitioning" ? steps : 1;
  for (const auto& [whole_name, value] : step.values) {
    std::string name = clipped(whole_name);
    auto curve = std::ranges::find(loop.values, name, &Curve::name);
    if (curve == loop.values.end()) {
      if (loop.values.size() == most_values) continue;
      curve = loop.values.insert(curve, {.name = std::move(name)});
    }
    extend(*curve, {at, value, weight});
  }
  for (const auto [partition, work] : std::views::enumerate(step.partition_work)) {
    loop.work.add_at(partition, {at, work, 1});
  }
}

}  // namespace hibana::detail::overview
