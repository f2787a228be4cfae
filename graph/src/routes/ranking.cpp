// Loop-free routes from the cheapest up, by Yen's method in Lawler's form. Each route that is found
// splits those that are left into branches: the routes that follow it for some hops and then leave
// it. A branch waits under a lower bound and is searched only when no other could be cheaper, so
// most never are. The time between two routes is polynomial, whatever cycles of zero cost there
// are.

#include <algorithm>
#include <queue>
#include <string>
#include <tuple>

#include "hibana/errors.hpp"
#include "routes/guided_search.hpp"
#include "routes/potentials.hpp"

namespace hibana::graph {
namespace {

class Ranking {
 public:
  /// With `only_ties`, it ends after the routes of the least cost.
  Ranking(const Atlas& atlas, VertexId start, VertexId end, bool only_ties)
      : search_(atlas, start, end), only_ties_(only_ties) {}

  std::optional<AtlasRoute> next() {
    if (found_.empty()) {
      auto best = search_.find(search_.start);
      if (!best) return std::nullopt;
      if (only_ties_) ceiling_ = best->cost;
      found_.push_back({.trail = std::move(*best)});
    } else {
      split_last();
      do {
        if (branches_.empty()) return std::nullopt;
      } while (!search_first_branch());
    }
    return to_route(search_.atlas, search_.start, found_.back().trail);
  }

 private:
  struct Found {
    Trail trail;
    std::uint32_t fork = 0;         // The hops that it shares with the route that it left,
    std::vector<ArcId> taken = {};  // and the arcs by which earlier routes went on from there.
  };

  struct Branch {
    Length bound;
    std::size_t route;
    std::uint32_t fork;
    /// A search that strays is put off, and gets more the next time. Otherwise each branch that is
    /// cut off from the end would cost a search of the whole network.
    std::uint32_t patience = 8;

    /// Of equals, the latest fork of the latest route is first, since its search is the shortest.
    bool operator<(const Branch& other) const {
      return std::tie(other.bound, route, fork) < std::tie(bound, other.route, other.fork);
    }
  };

  static std::vector<ArcId> taken_at(const Found& route, std::uint32_t fork) {
    std::vector<ArcId> taken = fork == route.fork ? route.taken : std::vector<ArcId>();
    taken.push_back(route.trail.arcs[fork]);
    return taken;
  }

  [[nodiscard]] const AtlasArc& arc(ArcId id) const { return search_.atlas.arcs[id]; }

  void block_arcs(std::span<const ArcId> arcs, bool blocked) {
    for (const ArcId id : arcs) search_.blocked_arcs[id] = blocked;
  }

  void block_starts(std::span<const ArcId> arcs, bool blocked) {
    for (const ArcId id : arcs) search_.blocked_vertices[arc(id).from] = blocked;
  }

  void add(const Branch& branch) {
    if (branch.bound.cost <= ceiling_) branches_.push(branch);
  }

  [[nodiscard]] Length best_way_on(VertexId vertex, Length before) const {
    Length best = endless;
    for (const Step& step : search_.atlas.out[vertex]) {
      if (search_.blocked_arcs[step.arc] != 0 || search_.blocked_vertices[step.vertex] != 0)
        continue;
      best = std::min(best, before + Length{step.cost, 1} + search_.remaining(step.vertex));
    }
    return best;
  }

  void split_last() {
    const Found& route = found_.back();
    Cost cost = 0;
    for (std::uint32_t fork = 0; fork < route.trail.arcs.size(); ++fork) {
      const AtlasArc& own = arc(route.trail.arcs[fork]);
      search_.blocked_vertices[own.from] = 1;
      if (fork >= route.fork) {
        const auto taken = taken_at(route, fork);
        block_arcs(taken, true);
        add({best_way_on(own.from, {cost, fork}), found_.size() - 1, fork});
        block_arcs(taken, false);
      }
      cost += own.cost;
    }
    block_starts(route.trail.arcs, false);
  }

  /// Returns whether the branch held the next route. If not, it goes back with a higher bound.
  bool search_first_branch() {
    Branch branch = branches_.top();
    branches_.pop();
    const Found& route = found_[branch.route];
    const auto shared = std::span(route.trail.arcs).first(branch.fork);
    auto taken = taken_at(route, branch.fork);
    block_starts(shared, true);
    block_arcs(taken, true);
    auto rest = search_.find(arc(taken.back()).from, std::size_t{1} << branch.patience);
    block_arcs(taken, false);
    block_starts(shared, false);

    Length before{.hops = branch.fork};
    for (const ArcId id : shared) before.cost += arc(id).cost;
    if (rest) {
      branch.bound = before + rest->length();
    } else if (search_.floor() != unreachable) {
      branch.bound = std::max(branch.bound, before + Length{search_.floor()});
      branch.patience += 2;
    } else {
      return false;
    }
    if (!rest || branch.bound.cost > ceiling_ ||
        (!branches_.empty() && branches_.top().bound < branch.bound)) {
      add(branch);
      return false;
    }
    rest->arcs.insert_range(rest->arcs.begin(), shared);
    found_.push_back({{branch.bound.cost, std::move(rest->arcs)}, branch.fork, std::move(taken)});
    return true;
  }

  GuidedSearch search_;
  bool only_ties_;
  Cost ceiling_ = unreachable - 1;
  std::vector<Found> found_;
  std::priority_queue<Branch> branches_;
};

std::vector<AtlasRoute> list_routes(const Atlas& atlas, VertexId start, VertexId end,
                                    std::optional<std::size_t> count, const RouteLimits& limits) {
  const auto refuse = [&](const std::string& excess, const std::string& cure) {
    throw InputError(atlas.source + ": the " + (count ? "" : "equal-cost ") + "routes from " +
                     atlas.name(start).str() + " to " + atlas.name(end).str() +
                     " pass the limit of " + excess + "; ask for fewer with --k" + cure);
  };
  Ranking ranking(atlas, start, end, !count);
  std::vector<AtlasRoute> routes;
  std::size_t links = 0;
  while (routes.size() != count) {
    auto route = ranking.next();
    if (!route) break;
    links += route->links.size();
    if (routes.size() == limits.routes) {
      refuse(std::to_string(limits.routes) + " routes", ", or raise --max-routes");
    }
    if (links > limits.links) refuse(std::to_string(limits.links) + " links in all", "");
    routes.push_back(std::move(*route));
  }
  return routes;
}

}  // namespace

std::optional<AtlasRoute> cheapest_route(const Atlas& atlas, VertexId start, VertexId end) {
  const Potentials potentials = find_potentials(atlas, {&start, 1});
  SearchOptions options = potentials.search(false);
  options.target = end;
  Dijkstra search(atlas);
  search.run(start, options);
  if (search.cost(end) == unreachable) return std::nullopt;
  return to_route(atlas, start, {search.cost(end), search.route(end)});
}

std::vector<AtlasRoute> equal_cost_routes(const Atlas& atlas, VertexId start, VertexId end,
                                          const RouteLimits& limits) {
  auto routes = list_routes(atlas, start, end, std::nullopt, limits);
  std::ranges::sort(routes, is_preferred);
  return routes;
}

std::vector<AtlasRoute> cheapest_routes(const Atlas& atlas, VertexId start, VertexId end,
                                        std::size_t count, const RouteLimits& limits) {
  return list_routes(atlas, start, end, count, limits);
}

}  // namespace hibana::graph
