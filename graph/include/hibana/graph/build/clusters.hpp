#pragma once

// Finds locality in a graph whose ids have none: a road network with shuffled or textual ids, say.
// Each vertex joins its nearest seed, and the shards are built again with a cell for each.

#include <compare>
#include <cstdint>
#include <vector>

#include "hibana/graph/build/assemble.hpp"
#include "hibana/graph/pregel/monotone.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::graph::detail {

struct NearestSeed {
  struct Label {
    std::uint32_t hops;
    std::uint32_t seed;
    auto operator<=>(const Label&) const = default;
  };
  static constexpr Label unreached{.hops = no_vertex, .seed = no_vertex};

  /// There is one seed at a random place in each run of this many ids.
  std::uint32_t spacing;

  [[nodiscard]] Label initial(const auto& vertex) const {
    const std::uint32_t run = vertex.id / spacing;
    return vertex.id % spacing == mix(run) % spacing ? Label{.hops = 0, .seed = run} : unreached;
  }
  static Label send(const Label& label, const auto& /*edge*/) {
    return {label.hops + 1, label.seed};
  }
  static std::uint32_t priority(const Label& label) { return label.hops; }
};

/// New positions for a shard's vertices and mirrors.
struct Clusters {
  Cells cells;
  Array<Position> positions;  ///< By local id.
};

/// Whether many edges leave their cell in a graph that, by its low and even degrees, may have small
/// cuts.
bool worth_clustering(const GraphSummary& summary, const Cells& cells);
Rounds<Clusters> place_clusters(Peer& peer, const Topology& topology, std::uint32_t spacing,
                                Array<NearestSeed::Label> nearest);
/// Replaces a rebuilt topology's positions with the ids that they had in the old one.
Rounds<> restore_ids(Peer& peer, const Topology& old, const Clusters& clusters, Topology& rebuilt);

/// A shard's edges as rows again, with `name(local id)` for their ends.
template <class E>
std::vector<LinkChunk<E>> rows_of(const Shard<E>& shard, auto name) {
  Links<E> rows;
  for (LocalId v = 0; v < shard.topology.owned; ++v) {
    for (const std::uint32_t edge : shard.topology.edges(v)) {
      const Arc<E>& arc = shard.arcs[edge];
      rows.add(name(v), name(arc.to), arc.value).link.push_back(arc.link);
    }
  }
  return std::move(rows.chunks);
}

template <class E>
Rounds<Shard<E>> cluster(Peer& peer, Shard<E> shard) {
  const NearestSeed program{
      .spacing =
          Cells::usual_size(static_cast<VertexId>(shard.topology.summary.vertices), peer.count())};
  const Array<None> no_values(shard.topology.owned);
  Clusters clusters = co_await place_clusters(
      peer, shard.topology, program.spacing,
      co_await run_monotone(peer, shard, no_values, program, "partitioning"));
  auto rows = rows_of(shard, [&](LocalId v) { return clusters.positions[v]; });
  release(shard.arcs);
  Shard<E> rebuilt =
      co_await assemble(peer, std::move(rows), clusters.cells, 0, Direction::directed);
  co_await restore_ids(peer, shard.topology, clusters, rebuilt.topology);
  co_return std::move(rebuilt);
}

}  // namespace hibana::graph::detail
