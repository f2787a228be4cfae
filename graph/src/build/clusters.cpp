#include "hibana/graph/build/clusters.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace hibana::graph::detail {
namespace {

/// Given a value for each owned vertex in `value(local id)`, copies the owners' to the mirrors.
Rounds<> copy_to_mirrors(Peer& peer, const Topology& topology, auto value) {
  std::vector<Array<std::uint32_t>> questions;
  for (const auto [start, end] : topology.mirror_starts | std::views::pairwise) {
    const auto homes = std::span(topology.mirror_homes).subspan(start - topology.owned, end - start);
    questions.emplace_back(homes.begin(), homes.end());
  }
  questions = co_await peer.exchange(std::move(questions));
  for (std::uint32_t& entry : questions | std::views::join) entry = value(entry);
  const auto answers = co_await peer.exchange(std::move(questions));
  LocalId mirror = topology.owned;
  for (const std::uint32_t answer : answers | std::views::join) value(mirror++) = answer;
}

}  // namespace

bool worth_clustering(const GraphSummary& summary) {
  constexpr std::uint64_t fewest_vertices = 4096;
  constexpr double most_busy_degree = 12;
  // Clustering pads the positions, which must still fit their type.
  return summary.vertices >= fewest_vertices && summary.vertices < no_vertex / 2 &&
         summary.busy_degree < most_busy_degree && summary.cut_edges > summary.edges / 8;
}

Rounds<Clusters> place_clusters(Peer& peer, const Topology& topology, const Cells& by_id,
                                Array<NearestSeed::Label> nearest) {
  // A vertex that no seed reaches stays with the others of its old cell.
  const auto cluster_of = [&](LocalId v) {
    return nearest[v] < NearestSeed::unreached ? nearest[v].seed : by_id.of(topology.vertices[v].id);
  };
  std::vector<std::uint32_t> members(by_id.count());
  for (LocalId v = 0; v < topology.owned; ++v) ++members[cluster_of(v)];
  const auto tallies = co_await peer.all_gather(std::move(members));

  // Each cluster starts a run of smaller cells, the last of which it may not fill.
  Clusters clusters{.cells = {.shift = std::max(by_id.shift, 2U) - 2}, .positions = Array<Position>(topology.size())};
  Cells& cells = clusters.cells;
  std::vector<Position> next(by_id.count());
  for (std::size_t cluster = 0; cluster < next.size(); ++cluster) {
    std::uint32_t size = 0;
    for (int p = 0; p < peer.count(); ++p) {
      if (p == peer.index()) next[cluster] = cells.start(cells.count()) + size;
      size += (*tallies[p])[cluster];
    }
    for (std::uint32_t placed = 0; placed < size; placed += cells.sizes.back()) {
      cells.sizes.push_back(std::min(1U << cells.shift, size - placed));
      // A cluster far above the usual size is split, or one partition might get the whole graph.
      cells.follows.push_back((placed >> cells.shift) % 16 != 0);
    }
  }
  for (LocalId v = 0; v < topology.owned; ++v) clusters.positions[v] = next[cluster_of(v)]++;
  co_await copy_to_mirrors(peer, topology, [&](LocalId v) -> Position& { return clusters.positions[v]; });
  co_return std::move(clusters);
}

Rounds<> restore_ids(Peer& peer, const Topology& old, const Clusters& clusters, Topology& rebuilt) {
  const Cells& cells = clusters.cells;
  std::vector<Array<std::array<std::uint32_t, 2>>> pairs(peer.count());
  for (LocalId v = 0; v < old.owned; ++v) {
    const Position position = clusters.positions[v];
    pairs[cells.owners[cells.of(position)]].push_back({position, old.vertices[v].id});
  }
  pairs = co_await peer.exchange(std::move(pairs));

  std::vector<Array<VertexId>> ids(cells.count());
  for (const auto [position, id] : pairs | std::views::join) {
    const std::uint32_t cell = cells.of(position);
    ids[cell].resize(cells.sizes[cell]);
    ids[cell][position - cells.start(cell)] = id;
  }
  for (auto& vertex : std::span(rebuilt.vertices).first(rebuilt.owned)) {
    const std::uint32_t cell = cells.of(vertex.id);
    vertex.id = ids[cell][vertex.id - cells.start(cell)];
  }
  co_await copy_to_mirrors(peer, rebuilt, [&](LocalId v) -> VertexId& { return rebuilt.vertices[v].id; });
}

}  // namespace hibana::graph::detail
