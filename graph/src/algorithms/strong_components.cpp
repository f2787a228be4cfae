// Each partition finds the strong components that lie wholly within it, and shrinks each to one
// vertex. A few partitions then pool what is left and do the same, until one has it all. So each
// level takes linear time and a few rounds, however long the graph's paths and chains are.

#include "hibana/graph/strong_components.hpp"

#include <algorithm>
#include <array>

#include "algorithms/places.hpp"
#include "algorithms/tarjan.hpp"
#include "hibana/errors.hpp"

namespace hibana::graph::detail {
namespace {

constexpr int pool_size = 4;

/// Components as the vertices of a smaller graph.
struct Shrunk {
  Array<VertexId> firsts;
  Lists<Place> edges;
};

/// The edges between components, with few repeats. `place_of` has each local id's component.
Lists<Place> edges_between(Wiring graph, const Places& places, const Array<Place>& place_of) {
  const auto members = Lists<LocalId>::of(places.own_count(), [&](auto add) {
    for (LocalId v = 0; v < graph.topology.owned; ++v) add(place_of[v] - places.first_rank(), v);
  });
  std::array<std::uint64_t, 1024> recent{};
  Lists<Place> edges{.items = Array<Place>(std::size_t{graph.edges()} + 1)};
  std::uint32_t kept = 0;
  Array<std::uint8_t> targets;
  for (LocalId component = 0; component < places.own_count(); ++component) {
    const auto add = [&, from = places.first_rank() + component](LocalId target) {
      const Place to = place_of[target];
      const std::uint64_t edge = std::uint64_t{from} << 32U | to;
      const bool fresh = std::exchange(recent[to % recent.size()], edge) != edge;
      edges.items[kept] = to;
      kept += static_cast<std::uint32_t>(fresh) & static_cast<std::uint32_t>(to != from);
    };
    const auto for_each_target = [&](auto visit) {
      for (const LocalId v : members[component]) {
        for (const std::uint32_t edge : graph.topology.edges(v)) visit(graph.to(edge));
      }
    };
    if (members[component].size() <= place_of.size() / 16) {
      for_each_target(add);
    } else {  // A giant points at the same vertices many times, and marking them is quicker.
      targets.assign(place_of.size(), 0);
      for_each_target([marks = targets.data()](LocalId target) { marks[target] = 1; });
      for (LocalId target = 0; target < targets.size(); ++target) {
        if (targets[target] != 0) add(target);
      }
    }
    edges.starts.push_back(kept);
  }
  edges.items.resize(kept);
  return edges;
}

/// Refuses a pool that is too large, before it is sent.
Rounds<> require_room_for_pool(Peer& peer, const Shrunk& mine, int leader) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> sizes(peer.count());
  sizes[leader] = {mine.firsts.size(), mine.edges.items.size()};
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
  for (const auto& size : co_await peer.exchange(std::move(sizes))) {
    vertices += size.first;
    edges += size.second;
  }
  if (edges >= no_link) {
    throw InputError("over 2^32 edges are left between the partitions' strong components");
  }
  peer.require_memory((12 * edges) + (48 * vertices), "joining strong components");
}

/// A pool's partitions are consecutive, so no place changes.
Rounds<Shard<None>> pool(Peer& peer, std::vector<Shrunk> parts) {
  Array<VertexId> firsts;
  Lists<Arc<None>> edges;
  std::size_t count = 0;
  for (const Shrunk& part : parts) count += part.edges.items.size();
  edges.items.resize(count);
  for (Shrunk& part : parts) {
    const std::uint32_t before = edges.starts.back();
    for (const std::uint32_t end : std::span(part.edges.starts).subspan(1)) {
      edges.starts.push_back(before + end);
    }
    std::ranges::transform(part.edges.items, edges.items.begin() + before,
                           [](Place to) { return Arc<None>{to, no_link}; });
    firsts.append_range(part.firsts);
    part = {};
  }
  const Places places = co_await operators::ranges_of(peer, firsts.size());
  co_return connect(places, firsts, std::move(edges));
}

Rounds<Array<VertexId>> solve(Peer& peer, Wiring graph, int stride);

/// Pools the components on every `stride`-th partition, and returns each one's true first vertex.
Rounds<Array<VertexId>> solve_pooled(Peer& peer, Shrunk mine, int stride) {
  const int leader = peer.index() - (peer.index() % stride);
  co_await require_room_for_pool(peer, mine, leader);
  std::vector<Shrunk> parts(peer.count());
  parts[leader] = std::move(mine);
  parts = co_await peer.exchange(std::move(parts));
  std::vector<Array<VertexId>> answers;
  for (const Shrunk& part : parts) answers.emplace_back(part.firsts.size());

  const Shard<None> pooled = co_await pool(peer, std::move(parts));
  const Array<VertexId> firsts = co_await solve(peer, Wiring(pooled), stride);
  for (auto next = firsts.begin(); Array<VertexId>& answer : answers) {
    next = std::ranges::copy_n(next, std::ssize(answer), answer.begin()).in;
  }
  answers = co_await peer.exchange(std::move(answers));
  co_return std::move(answers[leader]);
}

/// Only every `stride`-th partition has vertices.
Rounds<Array<VertexId>> solve(Peer& peer, Wiring graph, int stride) {
  const Topology& topology = graph.topology;
  auto [component, count] = find_local_components(graph);
  Array<VertexId> firsts(count, no_vertex);
  for (LocalId v = 0; v < topology.owned; ++v) {
    firsts[component[v]] = std::min(firsts[component[v]], topology.vertices[v].id);
  }
  if (stride < peer.count()) {
    const Places places = co_await operators::ranges_of(peer, count);
    Array<Place> place_of = component;
    for (Place& place : place_of) place += places.first_rank();
    place_of = co_await operators::with_mirrors(peer, topology, std::move(place_of));
    Shrunk mine{std::move(firsts), edges_between(graph, places, place_of)};
    firsts = co_await solve_pooled(peer, std::move(mine), stride * pool_size);
  }
  for (std::uint32_t& each : component) each = firsts[each];
  co_return std::move(component);
}

}  // namespace

Rounds<Array<VertexId>> find_strong_components(Peer& peer, Wiring graph) {
  return solve(peer, graph, 1);
}

}  // namespace hibana::graph::detail
