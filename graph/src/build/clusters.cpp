#include "hibana/graph/build/clusters.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "hibana/graph/operators/routing.hpp"

namespace hibana::graph::detail {

bool worth_clustering(const GraphSummary& summary, const Cells& cells) {
  constexpr std::uint64_t fewest_vertices = 4096;
  constexpr double most_busy_degree = 12;
  // Clustering pads the positions, which must still fit their type.
  return summary.vertices >= fewest_vertices && summary.vertices < no_vertex / 2 &&
         summary.busy_degree < most_busy_degree && cells.leaving > 0.25;
}

Rounds<Clusters> place_clusters(Peer& peer, const Topology& topology, std::uint32_t spacing,
                                Array<NearestSeed::Label> nearest) {
  // A vertex that no seed reaches stays with those whose ids are close to its own.
  const auto cluster_of = [&](LocalId v) {
    return nearest[v] < NearestSeed::unreached ? nearest[v].seed
                                               : topology.vertices[v].id / spacing;
  };
  std::vector<std::uint32_t> members(topology.summary.vertices / spacing + 1);
  for (LocalId v = 0; v < topology.owned; ++v) ++members[cluster_of(v)];
  const auto tallies = co_await peer.all_gather(std::move(members));

  Clusters clusters{
      .cells = Cells::of_size(spacing, static_cast<VertexId>(topology.summary.vertices)),
      .positions = Array<Position>(topology.owned)};
  std::vector<Position> next(tallies[0]->size());
  for (std::size_t cluster = 0; cluster < next.size(); ++cluster) {
    std::uint32_t size = 0;
    for (int p = 0; p < peer.count(); ++p) {
      if (p == peer.index())
        next[cluster] = static_cast<Position>(clusters.cells.positions()) + size;
      size += (*tallies[p])[cluster];
    }
    // A cluster far above the usual size is split, or one partition might get the whole graph.
    const std::uint32_t largest = 256U << clusters.cells.shift;
    for (std::uint32_t placed = 0; placed < size; placed += largest) {
      clusters.cells.add(std::min(largest, size - placed));
    }
  }
  for (LocalId v = 0; v < topology.owned; ++v) clusters.positions[v] = next[cluster_of(v)]++;
  clusters.positions =
      co_await operators::with_mirrors(peer, topology, std::move(clusters.positions));
  co_return std::move(clusters);
}

Rounds<> restore_ids(Peer& peer, const Topology& old, const Clusters& clusters, Topology& rebuilt) {
  const Cells& cells = clusters.cells;
  std::vector<Array<std::array<std::uint32_t, 2>>> pairs(peer.count());
  for (LocalId v = 0; v < old.owned; ++v) {
    const Position position = clusters.positions[v];
    pairs[cells.list[cells.of(position)].owner].push_back({position, old.vertices[v].id});
  }
  pairs = co_await peer.exchange(std::move(pairs));

  std::vector<Array<VertexId>> ids(cells.count());
  for (const auto [position, id] : pairs | std::views::join) {
    const std::uint32_t cell = cells.of(position);
    ids[cell].resize(cells.list[cell].size);
    ids[cell][position - cells.list[cell].start] = id;
  }
  for (auto& vertex : std::span(rebuilt.vertices).first(rebuilt.owned)) {
    const std::uint32_t cell = cells.of(vertex.id);
    vertex.id = ids[cell][vertex.id - cells.list[cell].start];
  }
  co_await operators::identify_mirrors(peer, rebuilt);
}

}  // namespace hibana::graph::detail
