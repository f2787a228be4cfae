#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "hibana/graph/build/clusters.hpp"
#include "hibana/ids/numbering.hpp"

namespace hibana::graph {
namespace detail {

struct RowCount {
  LinkId first = 0;  ///< Of this partition.
  std::uint64_t total = 0;
};

Rounds<RowCount> count_rows(Peer& peer, std::uint64_t mine);

/// Deals out rows between `vertices` ranks. The shard lacks its names, and its summary the count
/// of links and the direction.
template <class E>
Rounds<Shard<E>> lay_out(Peer& peer, std::vector<LinkChunk<E>> chunks, VertexId vertices,
                         LinkId first_link, Direction direction) {
  Cells cells = co_await Cells::covering(peer, vertices, ends_of(chunks));
  Shard<E> shard = co_await assemble(peer, std::move(chunks), cells, first_link, direction);
  if (worth_clustering(shard.topology.summary, cells))
    shard = co_await cluster(peer, std::move(shard));
  co_return std::move(shard);
}

// The library holds these compiled.
extern template Rounds<Shard<None>> lay_out(Peer&, std::vector<LinkChunk<None>>, VertexId, LinkId,
                                            Direction);
extern template Rounds<Shard<std::uint32_t>> lay_out(Peer&, std::vector<LinkChunk<std::uint32_t>>,
                                                     VertexId, LinkId, Direction);
extern template Rounds<Shard<std::int64_t>> lay_out(Peer&, std::vector<LinkChunk<std::int64_t>>,
                                                    VertexId, LinkId, Direction);
extern template Rounds<Shard<double>> lay_out(Peer&, std::vector<LinkChunk<double>>, VertexId,
                                              LinkId, Direction);

/// Builds a shard from rows whose ends are the ranks of `names`.
template <class E>
Rounds<SharedShard<E>> build_ranked(Peer& peer, std::vector<LinkChunk<E>> chunks, IdDirectory names,
                                    Direction direction) {
  std::uint64_t mine = 0;
  for (const LinkChunk<E>& chunk : chunks) mine += chunk.from.size();
  const RowCount rows = co_await count_rows(peer, mine);
  Shard<E> shard = co_await lay_out(peer, std::move(chunks), names.total(), rows.first, direction);
  shard.topology.summary.links = rows.total;
  shard.topology.summary.direction = direction;
  shard.topology.names = std::move(names);
  co_return std::make_shared<const Shard<E>>(std::move(shard));
}

}  // namespace detail

/// Builds a graph inside a resident loop: every partition brings its rows and gets its shard. This
/// is for readers of files; `Graph::from_edges` does it for a dataset. Afterwards `links` holds
/// only `vertices`, as ids.
template <class E>
Rounds<SharedShard<E>> build_shard(Peer& peer, Links<E>& links, Direction direction) {
  IdColumns columns{links.vertices};
  for (LinkChunk<E>& chunk : links.chunks) columns.insert(columns.end(), {chunk.from, chunk.to});
  IdDirectory names = co_await number_ids(peer, links.ids, std::move(columns));
  co_return co_await detail::build_ranked(peer, std::move(links.chunks), std::move(names),
                                          direction);
}

}  // namespace hibana::graph
