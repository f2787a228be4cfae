#include <array>
#include <charconv>

#include "hibana/graph/network.hpp"
#include "hibana/graph/route.hpp"

namespace hibana::graph {
namespace {

/// A cost and a predecessor, with no padding, so that an array of them travels as raw bytes.
struct Arrival {
  std::array<std::uint32_t, 2> cost;
  VertexId previous;
};

template <class Cost>
std::uint64_t bits_of(Cost cost) {
  return cost == infinite_cost<Cost> ? Arrivals::unreached : std::bit_cast<std::uint64_t>(plain(cost));
}

/// Turns arrivals in id order into a column, asking other partitions for predecessors' names.
Rounds<Distances> name_arrivals(Peer& peer, const IdDirectory& names, Array<Arrival> arrivals,
                                std::optional<std::int32_t> scale) {
  Arrivals column{.costs = Array<std::uint64_t>(arrivals.size()), .scale = scale};
  Array<VertexId> previous(arrivals.size());
  for (std::size_t row = 0; row < arrivals.size(); ++row) {
    column.costs[row] = std::bit_cast<std::uint64_t>(arrivals[row].cost);
    previous[row] = arrivals[row].previous;
    if (previous[row] != no_vertex) continue;
    previous[row] = names.first_rank();
    if (column.costs[row] != Arrivals::unreached) column.source_row = row;
  }
  release(arrivals);
  column.previous_ids = co_await names_of(peer, names, previous);
  co_return Distances{names, std::move(column)};
}

template <class E>
Rounds<Distances> order_distances(Peer& peer, const Input<SharedShard<E>>& shards,
                                  const Input<Array<Reach<CostOf<E>>>>& input,
                                  std::optional<std::int32_t> scale) {
  const SharedShard<E> shard = *shards.single();
  const Topology& topology = shard->topology;
  const auto routes = input.single();
  const auto id = [&](std::size_t v) { return topology.vertices[v].id; };
  const auto arrival = [&](std::size_t v) {
    const auto& route = (*routes)[v];
    return Arrival{std::bit_cast<decltype(Arrival::cost)>(bits_of(route.cost)), route.previous};
  };
  auto ordered = co_await send_to_names(peer, topology.names, topology.owned, id, arrival, Arrival{});
  co_return co_await name_arrivals(peer, topology.names, std::move(ordered), scale);
}

}  // namespace

double RouteCost::to_double() const {
  if (const auto* exact = std::get_if<Decimal>(&value)) return exact->to_double();
  return reachable() ? std::get<double>(value) : std::numeric_limits<double>::infinity();
}

std::string RouteCost::str() const {
  if (const auto* exact = std::get_if<Decimal>(&value)) return exact->str();
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), to_double()).ptr};
}

Dataset<Distances> Network::distances(const Id& source) const {
  require_direction();
  require_vertex(source);
  return std::visit(
      [&]<class E>(const Graph<None, E>& graph) {
        const auto paths = shortest_paths(graph, source).compute();
        return resident_loop(graph.context(), graph.partitions(), fn<order_distances<E>>,
                             paths.shards(), paths.values(), facts_.scale);
      },
      graph_);
}

NetworkRoute Network::route(const Id& start, const Id& end) const {
  require_direction();
  require_vertex(start);
  require_vertex(end);
  return std::visit(
      [&](const auto& graph) {
        auto found = route_to(shortest_paths(graph, start), end);
        if (!found) return NetworkRoute{};
        return NetworkRoute{Arrivals::decode(bits_of(found->cost), facts_.scale),
                            std::move(found->vertices), name_links(found->links)};
      },
      graph_);
}

}  // namespace hibana::graph
