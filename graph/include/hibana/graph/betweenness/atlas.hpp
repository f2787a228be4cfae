#pragma once

// Each pair of vertices spreads 1 evenly over its cheapest routes, and the betweenness of a vertex
// or link is the sum of what passes through it. A route's own ends get nothing.
//
// Parallel links make distinct routes, and no route passes through a zone. Where links that cost 0
// form a cycle, as any undirected one does, only the routes with the fewest such links count.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hibana/context.hpp"
#include "hibana/graph/atlas/load.hpp"

namespace hibana::graph {

struct BetweennessOptions {
  /// Estimates from this many random sources. With as many as there are vertices it is exact.
  std::optional<std::uint64_t> samples = {};
  std::uint64_t seed = 1;
  /// Divides by the number of pairs that could pass, which gives a share from 0 to 1.
  bool normalize = false;
};

/// Without `samples`, vertices times arcs may be at most this.
inline constexpr std::uint64_t most_betweenness_steps = 1'000'000'000'000;

/// By `VertexId`. A pair of an undirected network counts once, and otherwise once each way. Throws
/// `InputError` for a negative cost, or past `most_betweenness_steps`.
[[nodiscard]] std::vector<double> betweenness(Context& context, const Atlas& atlas,
                                              const BetweennessOptions& options = {});
/// The same by `LinkId`.
[[nodiscard]] std::vector<double> link_betweenness(Context& context, const Atlas& atlas,
                                                   const BetweennessOptions& options = {});

}  // namespace hibana::graph
