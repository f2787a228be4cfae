#include "hibana/graph/build.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hibana/errors.hpp"

namespace hibana::graph::detail {

Rounds<RowCount> count_rows(Peer& peer, std::uint64_t mine) {
  const auto counts = co_await peer.all_gather(mine);
  RowCount rows;
  for (int p = 0; p < peer.count(); ++p) {
    if (p == peer.index()) rows.first = static_cast<LinkId>(rows.total);
    rows.total += *counts[p];
  }
  if (rows.total >= no_link) {
    throw InputError(
        fmt::format("{} links is past a graph's limit of {}", rows.total, no_link - 1));
  }
  co_return rows;
}

void require_memory(Peer& peer, std::uint64_t edges, std::uint64_t vertices,
                    std::size_t value_size) {
  if (edges >= no_link) {
    throw InputError(
        fmt::format("{} edges is too many for one partition; use more partitions", edges));
  }
  // An edge as it was shipped and as it is stored; a vertex with its entry in the numbering.
  const std::size_t per_edge = sizeof(EdgeEnds) + sizeof(LocalId) + sizeof(LinkId) + 2 * value_size;
  peer.require_memory(edges * per_edge + vertices * (sizeof(Topology::Vertex) + sizeof(LocalId)),
                      "the graph");
}

Rounds<GraphSummary> summarise(Peer& peer, const Topology& topology, std::uint64_t cut_edges,
                               bool negative_values) {
  std::uint64_t squares = 0;
  for (LocalId v = 0; v < topology.owned; ++v)
    squares += std::uint64_t{topology.degree(v)} * topology.degree(v);
  const GraphSummary mine{.vertices = topology.owned,
                          .edges = topology.vertices.back().first_edge,
                          .cut_edges = cut_edges,
                          .busy_degree = static_cast<double>(squares),
                          .negative_values = negative_values};
  GraphSummary all;
  for (const auto& part : co_await peer.all_gather(mine)) {
    all.vertices += part->vertices;
    all.edges += part->edges;
    all.cut_edges += part->cut_edges;
    all.busy_degree += part->busy_degree;
    all.negative_values |= part->negative_values;
  }
  all.busy_degree /= static_cast<double>(std::max<std::uint64_t>(all.edges, 1));
  co_return all;
}

template Rounds<Shard<None>> lay_out(Peer&, std::vector<LinkChunk<None>>, VertexId, LinkId,
                                     Direction);
template Rounds<Shard<std::uint32_t>> lay_out(Peer&, std::vector<LinkChunk<std::uint32_t>>,
                                              VertexId, LinkId, Direction);
template Rounds<Shard<std::int64_t>> lay_out(Peer&, std::vector<LinkChunk<std::int64_t>>, VertexId,
                                             LinkId, Direction);
template Rounds<Shard<double>> lay_out(Peer&, std::vector<LinkChunk<double>>, VertexId, LinkId,
                                       Direction);

}  // namespace hibana::graph::detail
