#pragma once

// Routes between two vertices. No route visits a vertex twice, and routes over different parallel
// links are different routes. Costs may be negative; a negative cycle that `start` can reach is an
// `InputError` that names it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "hibana/graph/atlas.hpp"

namespace hibana::graph {

struct AtlasRoute {
  Cost cost = 0;
  std::vector<VertexId> vertices;  ///< From start to end.
  std::vector<LinkId> links;       ///< One fewer.

  bool operator==(const AtlasRoute&) const = default;
};

/// The cheapest route, then the one with the fewest hops, then the one whose last link is earliest.
[[nodiscard]] std::optional<AtlasRoute> cheapest_route(const Atlas& atlas, VertexId start,
                                                       VertexId end);

/// A list that would pass either limit is an `InputError`, and is never cut short.
struct RouteLimits {
  std::size_t routes = 10'000;
  std::size_t links = 20'000'000;  ///< Over all the routes.
};

/// Every route of the least cost, in the order of `cheapest_route`'s preference.
[[nodiscard]] std::vector<AtlasRoute> equal_cost_routes(const Atlas& atlas, VertexId start,
                                                        VertexId end,
                                                        const RouteLimits& limits = {});

/// The `count` cheapest routes, or all if there are fewer, by cost and then hops. The first is
/// `cheapest_route`, and a greater `count` only adds to the end of the list.
[[nodiscard]] std::vector<AtlasRoute> cheapest_routes(const Atlas& atlas, VertexId start,
                                                      VertexId end, std::size_t count,
                                                      const RouteLimits& limits = {});

/// What two routes may not share.
enum class Disjoint : std::uint8_t {
  link,   ///< A cable, in either direction.
  node,   ///< A cable, or a vertex other than their ends.
  group,  ///< A cable or a risk group.
};

struct PairOptions {
  Disjoint disjoint = Disjoint::link;
  /// The steps that the search for a `Disjoint::group` pair may take, since that is NP-hard. A step
  /// visits a vertex or sets a link aside. Past them it throws an `InputError`, which gives bounds.
  std::uint64_t budget = 100'000'000;
};

/// The two disjoint routes of the least total cost, the cheaper first, or nothing if no such pair
/// exists. `start` and `end` must differ.
[[nodiscard]] std::optional<std::array<AtlasRoute, 2>> disjoint_routes(
    const Atlas& atlas, VertexId start, VertexId end, const PairOptions& options = {});

}  // namespace hibana::graph
