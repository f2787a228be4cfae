#pragma once

// Betweenness, as `betweenness/atlas.hpp` defines it, with the edge values as costs. The graph is
// collected and broadcast, so it must fit one process.

#include <type_traits>
#include <vector>

#include "hibana/graph/betweenness/atlas.hpp"
#include "hibana/graph/graph.hpp"

namespace hibana::graph {
namespace detail {

struct CostedLink {
  VertexId from;
  VertexId to;
  LinkId link;
  Decimal cost;
};

/// The shortest decimal that reads back as the number, so that 0.1 + 0.2 ties with 0.3.
Decimal decimal_cost(double cost);
Decimal decimal_cost(float cost);

template <class E>
std::vector<CostedLink> costed_links(const SharedShard<E>& shard) {
  const Topology& topology = shard->topology;
  std::vector<CostedLink> links;
  for (LocalId v = 0; v < topology.owned; ++v) {
    for (const std::uint32_t edge : topology.edges(v)) {
      const Arc<E>& arc = shard->arcs[edge];
      CostedLink link{topology.vertices[v].id, topology.vertices[arc.to].id, arc.link, {1}};
      if constexpr (std::is_floating_point_v<E>) {
        link.cost = decimal_cost(arc.value);
      } else if constexpr (!std::is_same_v<E, None>) {
        const bool fits = std::in_range<std::int64_t>(+arc.value);
        link.cost = fits ? Decimal{static_cast<std::int64_t>(arc.value)}
                         : decimal_cost(static_cast<double>(arc.value));
      }
      if (topology.summary.direction == Direction::directed || link.from <= link.to) {
        links.push_back(link);
      }
    }
  }
  return links;
}

/// With the same `VertexId`s and `LinkId`s. If costs have to be rounded, it publishes a notice.
Atlas atlas_of(Context& context, const GraphSummary& summary, const std::vector<CostedLink>& links);

template <class V, class E>
Atlas atlas_of(const Graph<V, E>& graph) {
  return atlas_of(graph.context(), graph.summary(),
                  graph.shards().flat_map(fn<costed_links<E>>).collect());
}

}  // namespace detail

/// Unlike most calls on a graph, this one does its work at once.
template <class V, class E>
[[nodiscard]] Graph<double, E> betweenness(const Graph<V, E>& graph,
                                           const BetweennessOptions& options = {}) {
  Context& context = graph.context();
  const auto own = [](const SharedShard<E>& shard, const Broadcast<std::vector<double>>& all) {
    Array<double> values(shard->topology.owned);
    for (LocalId v = 0; v < values.size(); ++v) values[v] = (*all)[shard->topology.vertices[v].id];
    return values;
  };
  const auto all = context.broadcast(betweenness(context, detail::atlas_of(graph), options));
  return {graph.shards(), graph.shards().map(own, all)};
}

/// By `LinkId`.
template <class V, class E>
[[nodiscard]] std::vector<double> link_betweenness(const Graph<V, E>& graph,
                                                   const BetweennessOptions& options = {}) {
  return link_betweenness(graph.context(), detail::atlas_of(graph), options);
}

}  // namespace hibana::graph
