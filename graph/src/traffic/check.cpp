#include "hibana/graph/traffic/check.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace hibana::graph {
namespace {

template <class Load>
ArcId fullest_over(const std::vector<Load>& arcs, double limit) {
  ArcId fullest = no_arc;
  for (ArcId arc = 0; arc < arcs.size(); ++arc) {
    if (!(arcs[arc].utilization > limit)) continue;
    limit = arcs[arc].utilization;
    fullest = arc;
  }
  return fullest;
}

std::string overload(const Atlas& atlas, ArcId id, double utilization, double limit) {
  const AtlasArc& arc = atlas.arcs[id];
  return fmt::format("link {} from {} to {} has a utilization of {}, over {}",
                     atlas.link_name(arc.link), atlas.name(arc.from).str(),
                     atlas.name(arc.to).str(), utilization, limit);
}

std::string stranding(double volume) { return fmt::format("a volume of {} has no route", volume); }

std::optional<std::string> either(const std::string& overload, const std::string& stranding) {
  if (overload.empty() && stranding.empty()) return std::nullopt;
  return overload + (overload.empty() || stranding.empty() ? "" : "; ") + stranding;
}

}  // namespace

std::optional<std::string> find_breach(const Atlas& atlas, const Loads& loads,
                                       double max_utilization) {
  const ArcId arc = fullest_over(loads.arcs, max_utilization);
  return either(
      arc == no_arc ? "" : overload(atlas, arc, loads.arcs[arc].utilization, max_utilization),
      loads.unrouted > 0 ? stranding(loads.unrouted) : "");
}

std::optional<std::string> find_breach(const Atlas& atlas, const Sweep& sweep,
                                       double max_utilization) {
  const auto without = [&](const Failure& failure) {
    return "without " + sweep.name(failure) + ", ";
  };
  std::string overloaded;
  if (const ArcId arc = fullest_over(sweep.worst, max_utilization); arc != no_arc) {
    const WorstLoad& worst = sweep.worst[arc];
    if (worst.failure != no_failure) overloaded = without(sweep.failures[worst.failure]);
    overloaded += overload(atlas, arc, worst.utilization, max_utilization);
  }
  std::string stranded = sweep.normal.unrouted > 0 ? stranding(sweep.normal.unrouted) : "";
  const auto worst = std::ranges::max_element(sweep.failures, {}, &Failure::unrouted);
  if (worst != sweep.failures.end() && worst->unrouted > sweep.normal.unrouted) {
    stranded = without(*worst) + stranding(worst->unrouted);
  }
  return either(overloaded, stranded);
}

}  // namespace hibana::graph
