#include "traffic/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "hibana/errors.hpp"
#include "traffic/repair.hpp"

namespace hibana::graph::traffic {
namespace {

using Ranking = std::vector<std::pair<double, ArcId>>;

/// The arcs that have a capacity, fullest first.
Ranking rank_by_utilization(const Study& study, const std::vector<Flow>& loads) {
  Ranking ranking;
  for (ArcId arc = 0; arc < loads.size(); ++arc) {
    const double utilization = study.utilization(arc, loads[arc]);
    if (!std::isnan(utilization)) ranking.emplace_back(utilization, arc);
  }
  std::ranges::sort(ranking, std::greater{});
  return ranking;
}

double highest_untouched(const Ranking& ranking, const Repair& repair) {
  for (const auto& [utilization, arc] : ranking) {
    if (!repair.is_touched(arc)) return utilization;
  }
  return std::numeric_limits<double>::quiet_NaN();
}

std::vector<Peak> normal_peaks(const Study& study, const Routing& normal) {
  std::vector<Peak> peaks;
  for (const Flow load : normal.loads) peaks.push_back({load, rounded(study.unit.volume(load))});
  return peaks;
}

/// A tie goes to the earlier failure, and before that to none. So the order of calls is free.
void raise(Peak& peak, const Peak& other) {
  peak.load = std::max(peak.load, other.load);
  const bool earlier = peak.failure != no_failure && other.failure < peak.failure;
  if (other.shown > peak.shown || (other.shown == peak.shown && earlier)) {
    peak.shown = other.shown;
    peak.failure = other.failure;
  }
}

}  // namespace

void require_room_for_dags(const Study& study) {
  if (study.destinations.size() * study.atlas.vertex_count() <= most_sweep_entries) return;
  throw InputError("a sweep keeps the routes of " + std::to_string(study.atlas.vertex_count()) +
                   " vertices to " + std::to_string(study.destinations.size()) +
                   " destinations, and the limit on their product is " +
                   std::to_string(most_sweep_entries) + "; merge destinations that lie close");
}

SweepPart sweep(const Study& study, const SweepPlan& plan, Part part) {
  SweepPart result{.peaks = normal_peaks(study, plan.normal)};
  const Ranking ranking = rank_by_utilization(study, plan.normal.loads);
  Repair repair(study, plan.normal.dags);
  std::vector<ArcId> arcs;
  for (std::size_t index = part.index; index < plan.failures.size(); index += part.count) {
    Failure failure = plan.failures[index];
    arcs = plan.risks[failure.first].arcs;
    if (failure.second != no_risk) arcs.append_range(plan.risks[failure.second].arcs);
    repair.fail(arcs);

    double highest = highest_untouched(ranking, repair);
    for (const ArcId arc : repair.touched()) {
      const Flow load = plan.normal.loads[arc] + repair.change(arc);
      highest = std::fmax(highest, study.utilization(arc, load));
      if (load <= result.peaks[arc].load) continue;
      raise(result.peaks[arc],
            {load, rounded(study.unit.volume(load)), static_cast<std::uint32_t>(index)});
    }
    failure.max_utilization = rounded(highest);
    failure.unrouted = rounded(study.unit.volume(plan.normal.unrouted + repair.stranded()));
    result.failures.push_back(failure);
  }
  return result;
}

Sweep join(const Study& study, const SweepPlan& plan, std::span<const SweepPart> parts) {
  Sweep whole{.normal = loads_of(study, plan.normal), .risks = plan.risks};
  whole.failures.reserve(plan.failures.size());
  for (std::size_t index = 0; index < plan.failures.size(); ++index) {
    whole.failures.push_back(parts[index % parts.size()].failures[index / parts.size()]);
  }
  for (ArcId arc = 0; arc < study.atlas.arcs.size(); ++arc) {
    Peak peak = parts.front().peaks[arc];
    for (const SweepPart& part : parts) raise(peak, part.peaks[arc]);
    const auto [load, utilization] = study.result(arc, peak.load);
    whole.worst.push_back({load, utilization, peak.failure});
  }
  return whole;
}

}  // namespace hibana::graph::traffic
