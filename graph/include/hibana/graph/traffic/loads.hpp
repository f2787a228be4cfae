#pragma once

// Equal-cost multipath routing. Each vertex splits what it holds for a destination evenly over the
// links that start a cheapest route there. A link that costs 0 is followed only towards fewer
// remaining hops. Negative costs are an `InputError`.
//
// Volumes are added in fixed point and given to 15 significant digits, so no result depends on the
// master or the partition count.

#include <cstddef>
#include <span>
#include <vector>

#include "hibana/graph/atlas.hpp"
#include "hibana/graph/atlas/load.hpp"

namespace hibana {
class Context;
}

namespace hibana::graph {

struct ArcLoad {
  double load;
  double utilization;  ///< The load over the capacity; NaN if there is no capacity.
};

struct Loads {
  std::vector<ArcLoad> arcs;  ///< By `ArcId`.
  std::vector<Cost> costs;    ///< For each demand; `unreachable` if it has no route.
  double unrouted = 0;        ///< The volume of the demands that have no route.
};

/// Routes every demand, with the destinations shared among the executors. A demand from a vertex to
/// itself costs 0 and loads nothing, and one with `no_vertex` at an end has no route.
[[nodiscard]] Loads route_demands(Context& context, const Atlas& atlas,
                                  std::span<const Demand> demands);

struct DemandShare {
  std::size_t demand;  ///< Its position among the demands.
  double load;         ///< How much of its volume crosses.
};

/// The demands that put traffic on any of `links`, in their own order.
[[nodiscard]] std::vector<DemandShare> demands_through(Context& context, const Atlas& atlas,
                                                       std::span<const Demand> demands,
                                                       std::span<const LinkId> links);

}  // namespace hibana::graph
