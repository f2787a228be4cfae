#pragma once

// Turns rows of positions into shards: each edge goes to the owner of its start.

#include <cstdint>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include "hibana/graph/build/local_ids.hpp"
#include "hibana/graph/links.hpp"

namespace hibana::graph::detail {

/// The edges that one partition sends another, in order of their cells, so that the receiver works
/// within the cache however the rows were ordered.
template <class E>
struct Shipment {
  Array<EdgeEnds> ends;
  Array<E> values;
};

/// What a shard needs at the peak of its building, refused early if the executor lacks it.
void require_memory(Peer& peer, std::uint64_t edges, std::uint64_t vertices,
                    std::size_t value_size);

template <class E>
std::vector<RowEnds> ends_of(const std::vector<LinkChunk<E>>& chunks) {
  std::vector<RowEnds> rows;
  rows.reserve(chunks.size());
  for (const LinkChunk<E>& chunk : chunks) rows.push_back({.from = chunk.from, .to = chunk.to});
  return rows;
}

template <class E>
std::vector<Shipment<E>> ship(std::vector<LinkChunk<E>> chunks, const Cells& cells,
                              const std::vector<std::uint64_t>& tally, LinkId link, bool both_ways,
                              int partitions) {
  std::vector<std::size_t> sizes(partitions);
  for (std::size_t cell = 0; cell < cells.count(); ++cell)
    sizes[cells.list[cell].owner] += tally[cell];
  std::vector<Shipment<E>> shipments(partitions);
  for (auto&& [shipment, size] : std::views::zip(shipments, sizes)) {
    shipment = {Array<EdgeEnds>(size), Array<E>(size)};
    size = 0;
  }

  std::vector<std::pair<EdgeEnds*, typename Array<E>::iterator>> next(cells.count());
  for (std::size_t cell = 0; cell < cells.count(); ++cell) {
    Shipment<E>& shipment = shipments[cells.list[cell].owner];
    std::size_t& filled = sizes[cells.list[cell].owner];
    next[cell] = {shipment.ends.data() + filled, shipment.values.begin() + filled};
    filled += tally[cell];
  }
  const auto put = [&next, cell_of = cells.by_granule.data(), shift = cells.shift](EdgeEnds edge,
                                                                                   const E& value) {
    auto& [ends, values] = next[cell_of[edge.from >> shift]];
    *ends++ = edge;
    *values++ = value;
  };
  for (LinkChunk<E>& chunk : chunks) {
    for (std::size_t row = 0; row < chunk.from.size(); ++row, ++link) {
      const EdgeEnds edge{chunk.from[row], chunk.to[row],
                          chunk.link.empty() ? link : chunk.link[row]};
      put(edge, chunk.value[row]);
      if (both_ways && edge.from != edge.to) put({edge.to, edge.from, edge.link}, chunk.value[row]);
    }
    chunk = {};
  }
  return shipments;
}

/// Builds this partition's shard, with positions in place of ids. `first_link` numbers its first
/// row.
template <class E>
Rounds<Shard<E>> assemble(Peer& peer, std::vector<LinkChunk<E>> chunks, Cells& cells,
                          LinkId first_link, Direction direction) {
  const bool both_ways = direction == Direction::undirected;
  const auto tally = cells.tally(ends_of(chunks), both_ways);
  const std::uint64_t edges = co_await cells.deal(peer, tally);
  require_memory(peer, edges, cells.positions() / peer.count(), sizeof(E));

  auto arrived = co_await peer.exchange(
      ship(std::move(chunks), cells, tally, first_link, both_ways, peer.count()));
  LocalIds::Edges ends;
  for (const Shipment<E>& shipment : arrived) ends.emplace_back(shipment.ends);
  LocalIds local(cells);
  Shard<E> shard{.topology = co_await local.number(peer, std::move(ends)),
                 .arcs = Array<Arc<E>>(edges)};

  // Each vertex's `first_edge` starts just past its edges, and is counted down to their start.
  Topology& topology = shard.topology;
  constexpr std::size_t lead = 32;
  std::uint64_t cut = 0;
  bool negative = false;
  for (Shipment<E>& shipment : arrived | std::views::reverse) {
    for (std::size_t i = shipment.ends.size(); i-- > 0;) {
      if (i >= 2 * lead) {
        local.prefetch(shipment.ends[i - 2 * lead].from);
        local.prefetch(shipment.ends[i - 2 * lead].to);
        __builtin_prefetch(&topology.vertices[local[shipment.ends[i - lead].from]], 1);
      }
      const EdgeEnds edge = shipment.ends[i];
      const LocalId to = local[edge.to];
      const std::uint32_t slot = --topology.vertices[local[edge.from]].first_edge;
      if constexpr (std::is_signed_v<E>) negative |= !(shipment.values[i] >= 0);
      shard.arcs[slot] = {to, edge.link, std::move(shipment.values[i])};
      cut += to >= topology.owned ? 1 : 0;
    }
    shipment = {};
  }
  topology.summary = co_await summarise(peer, topology, cut, negative);
  co_return std::move(shard);
}

}  // namespace hibana::graph::detail
