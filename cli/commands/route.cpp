#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "commands/partitioned_routes.hpp"
#include "hibana/graph/remarks.hpp"
#include "hibana/graph/routes/alternatives.hpp"

namespace hibana::cli {
namespace {

using graph::Disjoint;

graph::DrawnRoute named(const graph::Atlas& atlas, const graph::AtlasRoute& route) {
  graph::DrawnRoute names{.cost = atlas.decimal(route.cost).str()};
  for (const graph::VertexId vertex : route.vertices)
    names.vertices.emplace_back(atlas.name(vertex));
  for (const graph::LinkId link : route.links) names.links.push_back(atlas.link_name(link));
  return names;
}

void write_routes(Invocation& invocation, const graph::Atlas& atlas, graph::VertexId start,
                  const std::vector<graph::AtlasRoute>& routes) {
  RowWriter rows(invocation.table({numbers("cost"), counts("hops"), "path", "links"}));
  for (const graph::AtlasRoute& route : routes) {
    const graph::DrawnRoute names = named(atlas, route);
    write_cost(rows, atlas, route.cost);
    write_route(rows, names.vertices, names.links);
  }
  if (routes.empty()) {
    write_cost(rows, atlas, graph::unreachable);
    write_route(rows, {}, {});
  }
  invocation.write(rows);
  invocation.illustrate([&](Report& report) {
    graph::Overlay overlay;
    for (const graph::AtlasRoute& route : routes) overlay.routes.push_back(named(atlas, route));
    report.add(graph::draw(invocation.context(), atlas, overlay, {.origins = {start}}));
  });
}

class RouteCommand : public Command {
 public:
  Description describe() override {
    return {
        .name = "route",
        .summary = "Find the cheapest route between two vertices, or its alternatives",
        .example = "hibana route links.csv Amsterdam Berlin --undirected",
        .arguments = network_.around(
            {positional("START", start_, "Where the route starts"),
             positional("END", end_, "Where it ends"),
             flag("--all", all_, "Every route of the least cost"),
             option("--k", "N", count_, "The N cheapest loop-free routes"),
             choice(
                 "--disjoint", disjoint_,
                 {{"link", Disjoint::link}, {"node", Disjoint::node}, {"group", Disjoint::group}},
                 "The cheapest two routes that share no link, and no node or risk group"),
             option("--max-routes", "N", most_routes_,
                    "Refuse an answer to --all or --k with more routes (" +
                        std::to_string(graph::RouteLimits{}.routes) + ")"),
             option("--budget", "STEPS", budget_,
                    "How long --disjoint group may search (" +
                        std::to_string(graph::PairOptions{}.budget) + ")")})};
  }

  void run(Invocation& invocation) override {
    check_flags();
    const bool plain = !all_ && !count_ && !disjoint_;
    if (plain && write_partitioned_route(invocation, network_, start_, end_)) return;
    // For one route, a search is quicker than applying changes to the index.
    if (plain && network_.is_index() && !network_.is_changed()) return ask_index(invocation);

    const graph::Atlas atlas = network_.load_costs(invocation);
    const graph::VertexId start = atlas.require(start_);
    const graph::VertexId end = atlas.require(end_);
    graph::RouteLimits limits;
    limits.routes = most_routes_.value_or(limits.routes);
    std::vector<graph::AtlasRoute> routes;
    if (all_) {
      routes = graph::equal_cost_routes(atlas, start, end, limits);
    } else if (count_) {
      routes = graph::cheapest_routes(atlas, start, end, *count_, limits);
    } else if (disjoint_) {
      routes = find_pair(invocation, atlas, start, end);
    } else if (auto route = graph::cheapest_route(atlas, start, end)) {
      routes.push_back(std::move(*route));
    }
    write_routes(invocation, atlas, start, routes);
  }

 private:
  void check_flags() const {
    if (int{all_} + int{count_.has_value()} + int{disjoint_.has_value()} > 1) {
      throw InputError("give only one of --all, --k and --disjoint");
    }
    if (count_ == 0U) throw InputError("--k is 0; ask for at least one route");
    if (most_routes_ && !all_ && !count_) throw InputError("--max-routes needs --all or --k");
    if (budget_ && disjoint_ != Disjoint::group)
      throw InputError("--budget needs --disjoint group");
  }

  void ask_index(Invocation& invocation) const {
    const graph::RouteIndex index = network_.load_index(invocation, {.labels = false});
    const graph::VertexId start = index.atlas().require(start_);
    const auto route = graph::IndexQuery(index).route(start, index.atlas().require(end_));
    write_routes(invocation, index.atlas(), start,
                 route ? std::vector{*route} : std::vector<graph::AtlasRoute>{});
  }

  std::vector<graph::AtlasRoute> find_pair(Invocation& invocation, const graph::Atlas& atlas,
                                           graph::VertexId start, graph::VertexId end) const {
    graph::PairOptions options{.disjoint = *disjoint_};
    options.budget = budget_.value_or(options.budget);
    if (const auto remark = graph::missing_groups(atlas, options)) invocation.notice(*remark);
    if (const auto pair = graph::disjoint_routes(atlas, start, end, options)) {
      return {pair->begin(), pair->end()};
    }
    invocation.notice("there is no such disjoint pair of routes from " + start_ + " to " + end_);
    return {};
  }

  RouteArguments network_;
  std::string start_;
  std::string end_;
  bool all_ = false;
  std::optional<std::size_t> count_;
  std::optional<Disjoint> disjoint_;
  std::optional<std::size_t> most_routes_;
  std::optional<std::uint64_t> budget_;
};

}  // namespace

std::unique_ptr<Command> route_command() { return std::make_unique<RouteCommand>(); }

}  // namespace hibana::cli
