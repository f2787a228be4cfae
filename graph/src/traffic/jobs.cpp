// Broadcasts a study, and shares its destinations or failures among the executors.

#include <algorithm>
#include <array>

#include "hibana/context.hpp"
#include "hibana/graph/traffic.hpp"
#include "traffic/matching.hpp"
#include "traffic/risks.hpp"
#include "traffic/sweep.hpp"

namespace hibana::graph {
namespace traffic {
namespace {

using SharedStudy = Broadcast<Study>;

/// The elements of `task(part, args...)` for every part of `items`, in the order of the parts.
template <class Task, class... Args>
auto spread(Context& context, std::size_t items, Task task, Args... args) {
  // Every part sets up arrays as long as the network, so more than this would only cost.
  const auto most = std::min(context.default_partitions(), 16 * context.cores());
  const auto count = std::clamp<std::size_t>(items, 1, static_cast<std::size_t>(most));
  const auto run = [](int index, Task work, std::size_t parts, const Args&... rest) {
    return work(Part{static_cast<std::size_t>(index), parts}, rest...);
  };
  return context.generate(static_cast<int>(count), run, task, count, std::move(args)...).collect();
}

Routing route_all(Context& context, const SharedStudy& study, bool keep_dags) {
  const auto task = [](Part part, const SharedStudy& shared, bool keep) {
    return std::array{route(*shared, part, keep)};
  };
  return join(*study, spread(context, study->destinations.size(), task, study, keep_dags));
}

}  // namespace
}  // namespace traffic

using namespace traffic;

Loads route_demands(Context& context, const Atlas& atlas, std::span<const Demand> demands) {
  const auto study = context.broadcast(Study::of(atlas, demands));
  return loads_of(*study, route_all(context, study, false));
}

std::vector<DemandShare> demands_through(Context& context, const Atlas& atlas,
                                         std::span<const Demand> demands,
                                         std::span<const LinkId> links) {
  using Watched = std::vector<std::uint8_t>;
  Watched watched(atlas.links.size());
  for (const LinkId link : links) watched.at(link) = 1;
  const auto study = context.broadcast(Study::of(atlas, demands));
  const auto task = [](Part part, const SharedStudy& shared, const Broadcast<Watched>& marks) {
    return shares_through(*shared, part, *marks);
  };
  auto shares = spread(context, study->destinations.size(), task, study,
                       context.broadcast(std::move(watched)));
  std::ranges::sort(shares, {}, &DemandShare::demand);
  return shares;
}

Sweep sweep_failures(Context& context, const Atlas& atlas, std::span<const Demand> demands,
                     const SweepOptions& options) {
  const auto study = context.broadcast(Study::of(atlas, demands));
  require_room_for_dags(*study);
  SweepPlan draft{.risks = list_risks(atlas, options)};
  draft.failures = list_failures(draft.risks.size(), options.depth);
  draft.normal = route_all(context, study, true);

  const auto plan = context.broadcast(std::move(draft));
  const auto task = [](Part part, const SharedStudy& shared, const Broadcast<SweepPlan>& work) {
    return std::array{sweep(*shared, *work, part)};
  };
  return join(*study, *plan, spread(context, plan->failures.size(), task, study, plan));
}

Comparison compare(Context& context, const Atlas& before, const Atlas& after,
                   std::span<const NamedDemand> demands) {
  const auto old_study = context.broadcast(Study::of(before, resolve(before, demands)));
  const auto new_study = context.broadcast(Study::of(after, resolve(after, demands)));
  Comparison comparison{.before = loads_of(*old_study, route_all(context, old_study, false)),
                        .after = loads_of(*new_study, route_all(context, new_study, false)),
                        .arcs = match_arcs(before, after)};
  const auto task = [](Part part, const SharedStudy& first, const SharedStudy& second,
                       const Broadcast<std::vector<ArcPair>>& arcs) {
    return rerouted_demands(*first, *second, *arcs, part);
  };
  const auto rerouted = spread(context, old_study->destinations.size(), task, old_study, new_study,
                               context.broadcast(comparison.arcs));
  comparison.moved = moved_demands(before, after, comparison, rerouted);
  return comparison;
}

}  // namespace hibana::graph
