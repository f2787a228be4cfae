#pragma once

// What a task does with its share of the destinations.

#include <cstddef>
#include <utility>
#include <vector>

#include "traffic/dag.hpp"

namespace hibana::graph::traffic {

/// The traffic to some destinations, or to all of them.
struct Routing {
  std::vector<Flow> loads;  ///< By arc.
  Flow unrouted = 0;
  std::vector<std::pair<std::size_t, Cost>> costs;  ///< Of the demands, by their positions.
  std::vector<Dag> dags;                            ///< Only where they were asked for.
};

[[nodiscard]] Routing route(const Study& study, Part part, bool keep_dags);

/// The parts as one, with the demands that have an end missing counted as unrouted.
[[nodiscard]] Routing join(const Study& study, std::vector<Routing> parts);

[[nodiscard]] Loads loads_of(const Study& study, const Routing& routing);

/// `watched` has a 1 for each link that counts.
[[nodiscard]] std::vector<DemandShare> shares_through(const Study& study, Part part,
                                                      const std::vector<std::uint8_t>& watched);

}  // namespace hibana::graph::traffic
