#include "drawing/summary.hpp"

#include <algorithm>

#include "hibana/graph/cost.hpp"
#include "hibana/graph/pregel/supersteps.hpp"
#include "hibana/ids/numbering.hpp"

namespace hibana::graph::drawing {
namespace {

using operators::Wiring;

/// Each vertex joins the first seed that it hears of.
struct NearestSeed {
  using State = GroupId;
  using Message = GroupId;
  static constexpr Message no_message = no_group;

  static State initial(const Vertex<GroupId>& vertex) { return vertex.value; }
  static void compute(State& group, Message heard, Superstep<>& step) {
    step.vote_to_halt();
    if ((step.number == 0) == (group == no_group)) return;
    group = std::min(group, heard);
    step.send_along_edges();
  }
  static Message send(State group, const auto& /*edge*/) { return group; }
  static Message combine(Message a, Message b) { return std::min(a, b); }
};

Wiring wiring_of(const AnyShard& shard) {
  return std::visit([](const auto& typed) { return Wiring(*typed); }, shard);
}

double cost_of(const AnyShard& shard, std::uint32_t edge) {
  return std::visit(
      [&]<class E>(const SharedShard<E>& typed) {
        return static_cast<double>(plain(add_cost(CostOf<E>{}, typed->arcs[edge].value)));
      },
      shard);
}

/// By local id.
Rounds<Array<GroupId>> nearest_seeds(Peer& peer, const AnyShard& shard) {
  const Wiring wiring = wiring_of(shard);
  const Topology& topology = wiring.topology;
  Seeds own;
  for (LocalId v = 0; v < topology.owned; ++v) {
    own.offer(topology.vertices[v].id, topology.degree(v));
  }
  const Seeds all = co_await peer.sum(own);
  std::unordered_map<VertexId, GroupId> seeds;
  for (const VertexId seed : all.chosen()) seeds.emplace(seed, seeds.size());
  Array<GroupId> start(topology.owned, no_group);
  for (LocalId v = 0; v < topology.owned; ++v) {
    if (const auto seed = seeds.find(topology.vertices[v].id); seed != seeds.end()) {
      start[v] = seed->second;
    }
  }
  const NearestSeed program;
  const auto spread = [&](const auto& typed) {
    return detail::run_supersteps(peer, *typed, start, program);
  };
  Array<GroupId> groups = co_await std::visit(spread, shard);

  // A vertex that no link enters joins one that it points at.
  const Array<GroupId> known = co_await operators::with_mirrors(peer, topology, groups);
  operators::for_each_edge(topology, [&](LocalId v, std::uint32_t edge) {
    if (known[v] == no_group) groups[v] = std::min(groups[v], known[wiring.to(edge)]);
  });
  co_return std::move(groups);
}

/// Those of the vertices that this partition names. The first partition reads the file.
Rounds<Array<Position>> own_positions(Peer& peer, const IdDirectory& names,
                                      const SummaryRequest& request, std::string& remark) {
  Array<Position> all;
  try {
    if (request.coordinates && peer.index() == 0) all = request.coordinates->read(names.total());
  } catch (const InputError& error) {
    remark = error.what();
  }
  const auto id = [](std::size_t i) { return static_cast<VertexId>(i); };
  const auto position = [&](std::size_t i) { return all[i]; };
  co_return co_await send_to_names(peer, names, all.size(), id, position, Position{});
}

/// By local id.
Rounds<Array<DotId>> find_dots(Peer& peer, const AnyShard& shard, const Grouping& grouping,
                               const Array<Position>& positions) {
  const Topology& topology = topology_of(shard);
  Array<GroupId> groups(topology.owned, no_group);
  if (grouping.detail == Detail::clusters) groups = co_await nearest_seeds(peer, shard);
  if (grouping.detail == Detail::squares) {
    Array<GroupId> squares;
    for (const Position& position : positions) squares.push_back(grouping.square_of(position));
    groups = co_await in_local_order(peer, topology, std::move(squares));
  }
  for (LocalId v = 0; v < topology.owned; ++v) {
    groups[v] = grouping.dot_of(topology.vertices[v].id, groups[v]);
  }
  co_return std::move(groups);
}

std::vector<Line> own_lines(const AnyShard& shard, const Grouping& grouping,
                            const Array<DotId>& dots, double unit) {
  const Wiring wiring = wiring_of(shard);
  Bundles bundles(grouping);
  operators::for_each_edge(wiring.topology, [&](LocalId v, std::uint32_t edge) {
    if (operators::runs_back(wiring.topology, v, wiring.to(edge))) return;
    bundles.add({.from = dots[v],
                 .to = dots[wiring.to(edge)],
                 .id = wiring.link(edge),
                 .cost = cost_of(shard, edge) / unit});
  });
  return bundles.all();
}

Rounds<std::pair<Summary, Array<DotId>>> summarise_part(Peer& peer, const Input<AnyShard>& shards,
                                                        const Input<VertexValues>& input,
                                                        const SummaryRequest& request) {
  const AnyShard shard = *shards.single();
  const auto values = input.single();
  const Topology& topology = topology_of(shard);
  const IdDirectory& names = topology.names;
  Summary summary{.graph = topology.summary};
  const Array<Position> positions = co_await own_positions(peer, names, request, summary.remark);
  const Bounds bounds = co_await peer.sum(Bounds::of(positions));
  const Array<VertexId> stops = co_await ranks_of(peer, names, request.stops);
  std::vector<VertexId> notable;
  for (const std::size_t stop : request.notable) notable.push_back(stops[stop]);
  summary.grouping = Grouping::choose(summary.graph.vertices, summary.graph.links, bounds, notable);

  Array<DotId> dots = co_await find_dots(peer, shard, summary.grouping, positions);
  const Array<DotId> all_dots = co_await operators::with_mirrors(peer, topology, dots);
  summary.lines = own_lines(shard, summary.grouping, all_dots, request.unit);

  Array<std::pair<DotId, std::uint32_t>> rows;
  for (LocalId v = 0; v < topology.owned; ++v) rows.emplace_back(dots[v], topology.degree(v));
  rows = co_await in_id_order(peer, topology, rows);
  summary.dots.resize(summary.grouping.dots());
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    const VertexId vertex = names.first_rank() + row;
    summary.dots[rows[row].first] +=
        dot_for(vertex, names.name(vertex), rows[row].second, positions[row], *values, row);
  }
  for (std::size_t i = 0; i < stops.size(); ++i) {
    const std::uint32_t row = stops[i] - names.first_rank();
    if (row < rows.size()) summary.stops.emplace_back(i, Stop{rows[row].first, positions[row]});
  }
  co_return std::pair(std::move(summary), std::move(dots));
}

}  // namespace

Dataset<std::pair<Summary, Array<DotId>>> summarise(const Dataset<AnyShard>& shards,
                                                    const Dataset<VertexValues>& values,
                                                    SummaryRequest request) {
  return resident_loop(shards.context(), shards.partitions(), fn<summarise_part>, shards, values,
                       std::move(request))
      .set_name("drawing");
}

}  // namespace hibana::graph::drawing
