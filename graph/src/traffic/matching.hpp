#pragma once

// Which vertices, arcs and routes of two networks are the same.

#include <cstddef>
#include <span>
#include <vector>

#include "hibana/graph/traffic/compare.hpp"
#include "traffic/study.hpp"

namespace hibana::graph::traffic {

/// The demands in one network's terms, with `no_vertex` for an end that it lacks.
[[nodiscard]] std::vector<Demand> resolve(const Atlas& atlas, std::span<const NamedDemand> demands);

/// As `Comparison::arcs`, so an arc of `before` is at its own position.
[[nodiscard]] std::vector<ArcPair> match_arcs(const Atlas& before, const Atlas& after);

/// Of the demands to a part of `before`'s destinations, those that `after` sends over other links.
[[nodiscard]] std::vector<std::size_t> rerouted_demands(const Study& before, const Study& after,
                                                        std::span<const ArcPair> arcs, Part part);

/// The rerouted demands and those whose cost differs, ascending.
[[nodiscard]] std::vector<std::size_t> moved_demands(const Atlas& before, const Atlas& after,
                                                     const Comparison& comparison,
                                                     std::span<const std::size_t> rerouted);

}  // namespace hibana::graph::traffic
