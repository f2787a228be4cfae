// Counting edges and taking them away.

#include <algorithm>

#include "hibana/graph/by_id.hpp"
#include "hibana/graph/operators/wiring.hpp"

namespace hibana::graph::operators {
namespace {

/// What becomes of a vertex. One that is dropped has `no_vertex` as its id.
struct Fate {
  LocalId home;
  VertexId id;
};

/// Ranks the kept ids, into `names`. Returns the new rank of each owned vertex.
Rounds<Array<VertexId>> rank_kept(Peer& peer, const Topology& old, const Flags& kept,
                                  IdDirectory& names) {
  const Flags by_id = co_await in_id_order(peer, old, kept);
  names = co_await ranges_of(peer, std::ranges::count(by_id, 1));
  Array<VertexId> ranks(by_id.size(), no_vertex);
  for (std::uint32_t i = 0; i < ranks.size(); ++i) {
    if (by_id[i] == 0) continue;
    ranks[i] = names.first_rank() + static_cast<VertexId>(names.names.size());
    names.names.push_back(old.names.name(old.names.first_rank() + i));
  }
  co_return co_await in_local_order(peer, old, std::move(ranks));
}

/// The fate of each vertex and mirror. Sets the new topology's names and its count of vertices.
Rounds<Array<Fate>> decide_fates(Peer& peer, const Topology& old, const Flags& kept,
                                 Topology& topology) {
  Array<Fate> fates(old.owned);
  for (LocalId v = 0; v < old.owned; ++v) {
    fates[v] = {topology.owned, old.vertices[v].id};
    topology.owned += kept[v];
  }
  if (co_await peer.sum(std::uint64_t{topology.owned}) == old.summary.vertices) {
    topology.names = old.names;
  } else {
    const auto ranks = co_await rank_kept(peer, old, kept, topology.names);
    for (LocalId v = 0; v < old.owned; ++v) fates[v].id = ranks[v];
  }
  co_return co_await with_mirrors(peer, old, std::move(fates));
}

/// Adds the owned vertices and their edges, which still point at old local ids.
void copy_edges(Wiring wiring, const Flags& kept, const Array<Fate>& fates, Rewired& shard) {
  const Topology& old = wiring.topology;
  Flags stays(old.size());
  for (LocalId v = 0; v < old.size(); ++v) stays[v] = fates[v].id != no_vertex ? 1 : 0;
  shard.topology.vertices.reserve(old.vertices.size());
  shard.arcs.resize(wiring.edges());
  std::uint32_t edges = 0;
  for (LocalId v = 0; v < old.owned; ++v) {
    if (stays[v] == 0) continue;
    shard.topology.vertices.push_back({edges, fates[v].id});
    for (const std::uint32_t edge : old.edges(v)) {
      shard.arcs[edges] = {wiring.to(edge), wiring.link(edge), edge};
      edges += kept[edge] & stays[wiring.to(edge)];
    }
  }
  shard.arcs.resize(edges);
}

/// Adds the mirrors that edges still point at, and gives the edges their new local ids.
void keep_mirrors(const Topology& old, const Array<Fate>& fates, Rewired& shard) {
  Topology& topology = shard.topology;
  const auto edges = static_cast<std::uint32_t>(shard.arcs.size());
  Flags wanted(old.size(), 0);
  for (const auto& arc : shard.arcs) wanted[arc.to] = 1;
  Array<LocalId> locals(old.size());
  for (LocalId v = 0; v < old.owned; ++v) locals[v] = fates[v].home;
  const auto next = [&] { return static_cast<LocalId>(topology.vertices.size()); };
  for (const auto [start, end] : old.mirror_starts | std::views::pairwise) {
    topology.mirror_starts.push_back(next());
    for (LocalId mirror = start; mirror < end; ++mirror) {
      if (wanted[mirror] == 0) continue;
      locals[mirror] = next();
      topology.vertices.push_back({edges, fates[mirror].id});
      topology.mirror_homes.push_back(fates[mirror].home);
    }
  }
  topology.mirror_starts.push_back(next());
  topology.vertices.push_back({edges, no_vertex});
  for (auto& arc : shard.arcs) arc.to = locals[arc.to];
}

}  // namespace

Rounds<GraphSummary> summary_of(Peer& peer, Wiring wiring, Direction direction) {
  const Topology& topology = wiring.topology;
  std::uint64_t cut = 0;
  std::uint64_t loops = 0;
  for_each_edge(topology, [&](LocalId v, std::uint32_t edge) {
    cut += wiring.to(edge) >= topology.owned ? 1 : 0;
    loops += wiring.to(edge) == v ? 1 : 0;
  });
  GraphSummary summary = co_await detail::summarise(peer, topology, cut, false);
  loops = co_await peer.sum(loops);
  summary.direction = direction;
  summary.links = direction == Direction::directed ? summary.edges : (summary.edges + loops) / 2;
  co_return summary;
}

Rounds<Array<std::uint64_t>> count_degrees(Peer& peer, Wiring wiring, Incidence incidence) {
  const Topology& topology = wiring.topology;
  const bool cables = has_cables(topology);
  Array<std::uint64_t> degrees(topology.owned, 0);
  if (!cables && incidence != Incidence::out) {
    Array<std::uint32_t> entering(topology.size(), 0);
    for (std::uint32_t edge = 0, end = wiring.edges(); edge < end; ++edge)
      ++entering[wiring.to(edge)];
    entering = co_await add_mirrors(peer, topology, std::move(entering),
                                    [](std::uint32_t& sum, std::uint32_t more) { sum += more; });
    std::ranges::copy(entering, degrees.begin());
  }
  if (cables || incidence != Incidence::in) {
    for (LocalId v = 0; v < topology.owned; ++v) degrees[v] += topology.degree(v);
  }
  if (cables && incidence == Incidence::both) {
    for_each_edge(topology, [&](LocalId v, std::uint32_t edge) {
      if (wiring.to(edge) == v) ++degrees[v];
    });
  }
  co_return std::move(degrees);
}

Rounds<Rewired> trim(Peer& peer, Wiring wiring, const Kept& kept) {
  const Topology& old = wiring.topology;
  Rewired shard;
  const Array<Fate> fates = co_await decide_fates(peer, old, kept.vertices, shard.topology);
  copy_edges(wiring, kept.edges, fates, shard);
  keep_mirrors(old, fates, shard);
  shard.topology.summary = co_await summary_of(peer, Wiring(shard), old.summary.direction);
  co_return std::move(shard);
}

Array<std::pair<std::uint32_t, std::uint32_t>> find_parallels(Wiring wiring) {
  const Topology& topology = wiring.topology;
  Array<std::pair<std::uint32_t, std::uint32_t>> parallels;
  Array<std::uint32_t> first_to(topology.size(), no_item);  // From this vertex or an earlier one.
  std::vector<std::uint32_t> edges;
  for (LocalId v = 0; v < topology.owned; ++v) {
    edges_by_link(wiring, v, edges);
    for (const std::uint32_t edge : edges) {
      std::uint32_t& first = first_to[wiring.to(edge)];
      if (first - topology.vertices[v].first_edge < edges.size()) {
        parallels.emplace_back(first, edge);
      } else {
        first = edge;
      }
    }
  }
  return parallels;
}

}  // namespace hibana::graph::operators
