#include "hibana/graph/remarks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "hibana/errors.hpp"
#include "hibana/graph/traffic/check.hpp"

namespace hibana::graph {
namespace {

/// A check must not pass for want of the capacity of a link that carries traffic.
void require_capacities_under(const Atlas& atlas, const auto& arcs) {
  std::set<LinkId> unseen;
  for (ArcId arc = 0; arc < arcs.size(); ++arc) {
    const LinkId link = atlas.arcs[arc].link;
    if (arcs[arc].load > 0 && atlas.links[link].capacity == 0) unseen.insert(link);
  }
  if (unseen.empty()) return;
  throw InputError(
      fmt::format("{}: --max-utilization cannot check link {}{}, with traffic but no capacity; "
                  "give each its own, or use --default-capacity",
                  atlas.source, atlas.link_name(*unseen.begin()),
                  unseen.size() > 1 ? fmt::format(" and {} more", unseen.size() - 1) : ""));
}

const auto& highest_loads(const Loads& loads) { return loads.arcs; }
const auto& highest_loads(const Sweep& sweep) { return sweep.worst; }

std::optional<std::string> review_study(const Atlas& atlas, const Loads& loads, const auto& study,
                                        std::optional<double> max_utilization, Notices& notices) {
  if (loads.unrouted != 0) {
    notices.push_back(fmt::format("no route for {} of {} demands, with a volume of {}",
                                  std::ranges::count(loads.costs, unreachable), loads.costs.size(),
                                  loads.unrouted));
  }
  if (!max_utilization) return std::nullopt;
  if (!(*max_utilization >= 0)) check_max_utilization(*max_utilization);
  if (loads.costs.empty()) throw InputError("--max-utilization has no demands to check");
  auto breach = find_breach(atlas, study, *max_utilization);
  if (const auto unknown = std::ranges::count(atlas.links, 0.0, &Link::capacity)) {
    if (!breach && unknown == std::ssize(atlas.links)) {
      throw InputError(atlas.source +
                       ": --max-utilization needs capacities, and no link has one; "
                       "use --default-capacity or, in a table, head their column \"capacity\"");
    }
    if (!breach) require_capacities_under(atlas, highest_loads(study));
    notices.push_back(fmt::format("--max-utilization skips {} of {} links, which have no capacity",
                                  unknown, atlas.links.size()));
  }
  return breach;
}

}  // namespace

void check_max_utilization(double limit) {
  if (!(limit >= 0)) {
    throw InputError(
        fmt::format("--max-utilization is {}; give a fraction from 0 up, such as 0.8", limit));
  }
  if (limit >= 10 && limit <= 100) {
    throw InputError(
        fmt::format("--max-utilization is {0}, which is {0} times the capacity; for {0}%, give {1}",
                    limit, limit / 100));
  }
}

std::optional<std::string> review(const Atlas& atlas, const Loads& loads,
                                  std::optional<double> max_utilization, Notices& notices) {
  return review_study(atlas, loads, loads, max_utilization, notices);
}

std::optional<std::string> review(const Atlas& atlas, const Sweep& sweep,
                                  std::optional<double> max_utilization, Notices& notices) {
  return review_study(atlas, sweep.normal, sweep, max_utilization, notices);
}

std::optional<std::string> missing_groups(const Atlas& atlas, const PairOptions& options) {
  if (options.disjoint != Disjoint::group || !atlas.groups.empty()) return std::nullopt;
  return atlas.source + ": no link is in a risk group, so only links are kept apart";
}

std::optional<std::string> missing_groups(const Atlas& atlas, const SweepOptions& options) {
  if (!options.groups || !atlas.groups.empty()) return std::nullopt;
  return atlas.source + " has no shared-risk groups to fail";
}

std::optional<std::string> stranding(const Sweep& sweep) {
  const auto count = std::ranges::count_if(sweep.failures, [&](const Failure& failure) {
    return failure.unrouted > sweep.normal.unrouted;
  });
  if (count == 0) return std::nullopt;
  return fmt::format("traffic is stranded by {} of {} failures; see --by failure", count,
                     sweep.failures.size());
}

}  // namespace hibana::graph
