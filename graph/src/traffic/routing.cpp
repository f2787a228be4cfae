#include "traffic/routing.hpp"

#include <ranges>

namespace hibana::graph::traffic {
namespace {

/// Moves what each vertex holds on to its next hops. The farthest go first, so one pass is enough.
void push(Dag& dag, std::span<const VertexId> nearest_first, std::vector<Flow>& loads) {
  for (const VertexId vertex : std::views::reverse(nearest_first)) {
    if (dag.nodes[vertex].flow == 0 || vertex == dag.destination) continue;
    const Flow each = share(dag.nodes[vertex].flow, dag.next(vertex).size());
    for (const NextHop& hop : dag.next(vertex)) {
      loads[hop.arc] += each;
      dag.nodes[hop.vertex].flow += each;
    }
  }
}

}  // namespace

Routing route(const Study& study, Part part, bool keep_dags) {
  Routing routing{.loads = std::vector<Flow>(study.atlas.arcs.size())};
  DagBuilder builder(study);
  for (std::size_t at = part.index; at < study.destinations.size(); at += part.count) {
    Dag& dag = builder.build(study.destinations[at].vertex);
    for (const std::size_t index : study.destinations[at].demands) {
      const Demand& demand = study.demands[index];
      Dag::Node& start = dag.nodes[demand.from];
      (start.cost == unreachable ? routing.unrouted : start.flow) += study.unit.flow(demand.volume);
      routing.costs.emplace_back(index, start.cost);
    }
    push(dag, builder.nearest_first(), routing.loads);
    if (keep_dags) routing.dags.push_back(dag);
  }
  return routing;
}

Routing join(const Study& study, std::vector<Routing> parts) {
  Routing whole{.loads = std::vector<Flow>(study.atlas.arcs.size())};
  for (Routing& part : parts) {
    for (ArcId arc = 0; arc < whole.loads.size(); ++arc) whole.loads[arc] += part.loads[arc];
    whole.unrouted += part.unrouted;
    whole.costs.append_range(part.costs);
    whole.dags.append_range(std::views::as_rvalue(part.dags));
  }
  for (std::size_t index = 0; index < study.demands.size(); ++index) {
    const auto& [from, to, volume] = study.demands[index];
    if (from != no_vertex && to != no_vertex) continue;
    whole.unrouted += study.unit.flow(volume);
    whole.costs.emplace_back(index, unreachable);
  }
  return whole;
}

Loads loads_of(const Study& study, const Routing& routing) {
  Loads loads{.costs = std::vector<Cost>(study.demands.size(), 0),
              .unrouted = rounded(study.unit.volume(routing.unrouted))};
  for (ArcId arc = 0; arc < routing.loads.size(); ++arc) {
    loads.arcs.push_back(study.result(arc, routing.loads[arc]));
  }
  for (const auto& [demand, cost] : routing.costs) loads.costs[demand] = cost;
  return loads;
}

std::vector<DemandShare> shares_through(const Study& study, Part part,
                                        const std::vector<std::uint8_t>& watched) {
  constexpr Flow all = Flow{1} << 90;  // Leaves room to add one for each of 2^32 next hops.
  std::vector<DemandShare> shares;
  std::vector<Flow> crossing(study.atlas.vertex_count());  // Of what each vertex sends.
  DagBuilder builder(study);
  for (std::size_t at = part.index; at < study.destinations.size(); at += part.count) {
    const Dag& dag = builder.build(study.destinations[at].vertex);
    for (const VertexId vertex : builder.nearest_first()) {
      Flow sum = 0;
      for (const NextHop& hop : dag.next(vertex)) {
        sum += watched[study.atlas.arcs[hop.arc].link] != 0 ? all : crossing[hop.vertex];
      }
      crossing[vertex] = sum == 0 ? 0 : share(sum, dag.next(vertex).size());
    }
    for (const std::size_t index : study.destinations[at].demands) {
      const auto& [from, to, volume] = study.demands[index];
      if (dag.nodes[from].cost == unreachable) continue;
      const double load = volume * (static_cast<double>(crossing[from]) / static_cast<double>(all));
      if (load > 0) shares.push_back({index, rounded(load)});
    }
  }
  return shares;
}

}  // namespace hibana::graph::traffic
