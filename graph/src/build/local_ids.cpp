#include "hibana/graph/build/local_ids.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <numeric>
#include <ranges>
#include <utility>

#include "build/cell_sketch.hpp"

namespace hibana::graph::detail {
namespace {

constexpr std::size_t classes = 33;

/// Vertices with many edges are numbered first, so that those which most edges point at share the
/// cache. The rest, which in a road network is all, stay next to their neighbours.
std::size_t class_of(std::uint32_t degree) {
  constexpr std::uint32_t few = 8;
  return degree < few ? classes - 1 : std::countl_zero(degree);
}

}  // namespace

Rounds<Topology> LocalIds::number(Peer& peer, Edges edges) {
  table_.reserve(cells_.positions());
  auto surveyed = survey(peer.index(), std::move(edges));
  auto wanted = find_mirrors(peer.index(), peer.count());
  std::size_t mirrors = 0;
  for (const auto& positions : wanted) mirrors += positions.size();
  Topology topology;
  number_owned(surveyed, mirrors, topology);
  release(surveyed);
  co_await number_mirrors(peer, std::move(wanted), topology);
  co_return std::move(topology);
}

void LocalIds::add_page(const Cells::Cell& cell) {
  for (std::size_t i = 0; i < cell.size; i += std::size_t{1} << cells_.shift) {
    offsets_[(cell.start + i) >> cells_.shift] =
        static_cast<std::uint32_t>(table_.size()) - cell.start;
  }
  table_.resize(table_.size() + cell.size);
}

// Returns the owned vertices with neighbours close together, each with its degree as `first_edge`.
Array<Topology::Vertex> LocalIds::survey(int me, Edges edges) {
  for (const Cells::Cell& cell : cells_.list) {
    if (cell.owner == me) add_page(cell);
  }
  Array<Topology::Vertex> surveyed;
  surveyed.reserve(table_.size());
  targets_.assign(cells_.positions() / 64 + 1, 0);
  CellSketch sketch;
  for (const Cells::Cell& cell : cells_.list) {
    if (cell.owner != me) continue;
    sketch.reset(cell.size);
    const Position start = cell.start;
    for (auto& part : edges) {
      const auto in_cell = [&](const EdgeEnds& edge) { return edge.from - start < cell.size; };
      const std::span here(part.begin(), std::ranges::partition_point(part, in_cell));
      part = part.subspan(here.size());
      for (const EdgeEnds& edge : here) {
        sketch.add_edge(edge.from - start, edge.to - start);
        targets_[edge.to / 64] |= std::uint64_t{1} << (edge.to % 64);
      }
    }
    for (const std::uint32_t v : sketch.compact_order()) {
      surveyed.push_back({.first_edge = sketch.degree(v), .id = start + v});
    }
  }
  return surveyed;
}

// Returns for each other partition the vertices of it that edges point at.
std::vector<Array<Position>> LocalIds::find_mirrors(int me, int partitions) {
  std::vector<Array<Position>> wanted(partitions);
  for (const Cells::Cell& cell : cells_.list) {
    if (cell.owner == me) continue;
    Array<Position>& theirs = wanted[cell.owner];
    const std::size_t before = theirs.size();
    const std::size_t end = std::size_t{cell.start} + cell.size;
    for (std::size_t position = cell.start; position < end; ++position) {
      const std::uint64_t ahead = targets_[position / 64] >> (position % 64);
      position = ahead == 0 ? position | 63U : position + std::countr_zero(ahead);
      if (ahead != 0 && position < end) theirs.push_back(static_cast<Position>(position));
    }
    if (theirs.size() > before) add_page(cell);
  }
  return wanted;
}

// Leaves each `first_edge` just past the vertex's edges.
void LocalIds::number_owned(const Array<Topology::Vertex>& surveyed, std::size_t mirrors,
                            Topology& topology) {
  std::array<LocalId, classes + 1> next{};
  for (const auto& vertex : surveyed) {
    if (const std::size_t group = class_of(vertex.first_edge); group + 1 < classes)
      ++next[group + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  topology.owned = static_cast<LocalId>(surveyed.size());
  topology.vertices.resize(topology.owned + mirrors + 1);
  for (const auto& vertex : surveyed) {
    const LocalId v = next[class_of(vertex.first_edge)]++;
    topology.vertices[v] = vertex;
    table_[slot(vertex.id)] = v;
  }
  std::uint32_t edges = 0;
  for (auto& vertex : std::span(topology.vertices).first(topology.owned))
    vertex.first_edge = edges += vertex.first_edge;
  std::ranges::fill(std::span(topology.vertices).subspan(topology.owned),
                    Topology::Vertex{edges, no_vertex});
}

// Mirrors take the order that their owner gave them, and with it that order's use of the cache.
Rounds<> LocalIds::number_mirrors(Peer& peer, std::vector<Array<Position>> wanted,
                                  Topology& topology) {
  auto asked = co_await peer.exchange(wanted);
  for (auto& positions : asked) {
    for (Position& position : positions) position = (*this)[position];
  }
  const auto homes = co_await peer.exchange(std::move(asked));

  LocalId mirror = topology.owned;
  topology.mirror_homes.reserve(topology.vertices.size() - topology.owned);
  for (const auto& [positions, their_ids] : std::views::zip(wanted, homes)) {
    Array<std::uint64_t> pairs(positions.size());
    for (std::size_t i = 0; i < pairs.size(); ++i)
      pairs[i] = std::uint64_t{their_ids[i]} << 32U | positions[i];
    boost::sort::spreadsort::integer_sort(pairs.begin(), pairs.end());
    topology.mirror_starts.push_back(mirror);
    for (const std::uint64_t pair : pairs) {
      const auto position = static_cast<Position>(pair);
      topology.mirror_homes.push_back(static_cast<LocalId>(pair >> 32U));
      topology.vertices[mirror].id = position;
      table_[slot(position)] = mirror++;
    }
  }
  topology.mirror_starts.push_back(mirror);
}

}  // namespace hibana::graph::detail
