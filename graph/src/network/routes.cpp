#include <array>
#include <charconv>

#include "hibana/graph/network.hpp"
#include "hibana/graph/route.hpp"

namespace hibana::graph {
namespace {

/// With no padding, so that an array of them travels as raw bytes.
struct Arrival {
  std::uint64_t cost;
  VertexId vertex;
  VertexId previous;
};

template <class Cost>
std::uint64_t bits_of(Cost cost) {
  return cost == infinite_cost<Cost> ? Arrivals::unreached
                                     : std::bit_cast<std::uint64_t>(plain(cost));
}

/// The arrivals of the vertices that one partition names, in id order.
class ArrivalSorter {
 public:
  ArrivalSorter(const IdDirectory& names, std::optional<std::int32_t> scale)
      : first_(names.first_rank()),
        column_{.costs = Array<std::uint64_t>(names.own_count()), .scale = scale},
        previous_(names.own_count()) {}

  /// Places the arrivals that belong here, and returns the others by the partition that names them.
  template <class Cost>
  std::vector<Array<Arrival>> deal(const Topology& topology, const Array<Reach<Cost>>& routes) {
    const IdDirectory& names = topology.names;
    std::vector<Array<Arrival>> outgoing(names.starts.size() - 1);
    for (auto& arrivals : outgoing) arrivals.reserve(2 * routes.size() / outgoing.size());
    for (std::size_t v = 0; v < routes.size(); ++v) {
      const Arrival arrival{bits_of(routes[v].cost), topology.vertices[v].id, routes[v].previous};
      if (arrival.vertex - first_ < previous_.size()) {
        place(arrival);
      } else {
        outgoing[names.owner_of(arrival.vertex)].push_back(arrival);
      }
    }
    return outgoing;
  }

  Rounds<Arrivals> finish(Peer& peer, const IdDirectory& names,
                          std::vector<Array<Arrival>> outgoing) {
    for (const auto& arrivals : co_await peer.exchange(std::move(outgoing))) {
      for (const Arrival& arrival : arrivals) place(arrival);
    }
    column_.previous_ids = co_await names_of(peer, names, previous_);
    co_return std::move(column_);
  }

 private:
  void place(const Arrival& arrival) {
    const std::size_t row = arrival.vertex - first_;
    const bool has_previous = arrival.previous != no_vertex;
    column_.costs[row] = arrival.cost;
    previous_[row] = has_previous ? arrival.previous : arrival.vertex;
    if (!has_previous && arrival.cost != Arrivals::unreached) column_.source_row = row;
  }

  VertexId first_;
  Arrivals column_;
  Array<VertexId> previous_;
};

template <class E>
Rounds<Distances> order_distances(Peer& peer, const Input<SharedShard<E>>& shards,
                                  const Input<Array<Reach<CostOf<E>>>>& routes,
                                  std::optional<std::int32_t> scale) {
  const SharedShard<E> shard = *shards.single();
  const IdDirectory& names = shard->topology.names;
  ArrivalSorter sorter(names, scale);
  auto outgoing = sorter.deal(shard->topology, *routes.single());
  Arrivals arrivals = co_await sorter.finish(peer, names, std::move(outgoing));
  co_return Distances{{shard, &names}, std::move(arrivals)};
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
  const Id start = require_vertex(source);
  return std::visit(
      [&]<class E>(const Graph<None, E>& graph) {
        const auto paths = shortest_paths(graph, start).compute();
        return resident_loop(graph.context(), graph.partitions(), fn<order_distances<E>>,
                             paths.shards(), paths.values(), facts_.scale);
      },
      graph_from(start));
}

NetworkRoute Network::route(const Id& start, const Id& end) const {
  require_direction();
  const Id from = require_vertex(start);
  const Id to = require_vertex(end);
  return std::visit(
      [&](const auto& graph) {
        auto found = route_to(shortest_paths(graph, from), to);
        if (!found) return NetworkRoute{};
        return NetworkRoute{Arrivals::decode(bits_of(found->cost), facts_.scale),
                            std::move(found->vertices), name_links(found->links)};
      },
      graph_from(from));
}

}  // namespace hibana::graph
