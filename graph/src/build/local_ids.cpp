#include "hibana/graph/build/local_ids.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <numeric>
#include <ranges>
#include <utility>

namespace hibana::graph::detail {
namespace {

constexpr std::size_t classes = 33;

/// Vertices with many edges are numbered first, so that those which most edges point at share the
/// cache. The rest, which in a road network is all, keep the order of their positions.
std::size_t class_of(std::uint32_t degree) {
  constexpr std::uint32_t few = 8;
  return degree < few ? classes - 1 : std::countl_zero(degree);
}

}  // namespace

Rounds<Topology> LocalIds::number(Peer& peer, std::vector<std::span<const EdgeEnds>> edges) {
  auto wanted = survey(peer.index(), peer.count(), edges);
  std::size_t mirrors = 0;
  for (const auto& positions : wanted) mirrors += positions.size();
  Topology topology;
  number_owned(peer.index(), mirrors, topology);
  co_await number_mirrors(peer, std::move(wanted), topology);
  co_return std::move(topology);
}

void LocalIds::add_page(std::size_t cell) {
  if (pages_[cell] != no_page) return;
  pages_[cell] = table_.size();
  table_.resize(table_.size() + cells_.sizes[cell]);
}

// Counts the degrees, and returns for each other partition the vertices of it that edges point at.
std::vector<Array<Position>> LocalIds::survey(int me, int partitions,
                                              const std::vector<std::span<const EdgeEnds>>& edges) {
  const std::size_t positions = cells_.count() << cells_.shift;
  table_.reserve(positions);
  for (std::size_t cell = 0; cell < cells_.count(); ++cell) {
    if (cells_.owners[cell] == me) add_page(cell);
  }
  std::ranges::fill(table_, 0);

  Array<std::uint64_t> targets(positions / 64 + 1, 0);
  for (const auto part : edges) {
    for (const EdgeEnds& edge : part) {
      ++table_[slot(edge.from)];
      targets[edge.to / 64] |= std::uint64_t{1} << (edge.to % 64);
    }
  }

  std::vector<Array<Position>> wanted(partitions);
  for (std::size_t cell = 0; cell < cells_.count(); ++cell) {
    if (cells_.owners[cell] == me) continue;
    const std::size_t end = std::size_t{cells_.start(cell)} + cells_.sizes[cell];
    for (std::size_t position = cells_.start(cell); position < end; ++position) {
      const std::uint64_t ahead = targets[position / 64] >> (position % 64);
      position = ahead == 0 ? position | 63U : position + std::countr_zero(ahead);
      if (ahead == 0 || position >= end) continue;
      add_page(cell);
      wanted[cells_.owners[cell]].push_back(static_cast<Position>(position));
    }
  }
  return wanted;
}

// Leaves each `first_edge` just past the vertex's edges.
void LocalIds::number_owned(int me, std::size_t mirrors, Topology& topology) {
  const auto for_each_owned = [&](auto visit) {
    for (std::size_t cell = 0; cell < cells_.count(); ++cell) {
      if (cells_.owners[cell] != me) continue;
      for (std::uint32_t i = 0; i < cells_.sizes[cell]; ++i) visit(cells_.start(cell) + i, table_[pages_[cell] + i]);
    }
  };
  std::array<LocalId, classes + 1> next{};
  for_each_owned([&](Position /*position*/, std::uint32_t degree) { ++next[class_of(degree) + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  topology.owned = next.back();

  topology.vertices.resize(topology.owned + mirrors + 1);
  for_each_owned([&](Position position, std::uint32_t& entry) {
    const LocalId v = next[class_of(entry)]++;
    topology.vertices[v] = {.first_edge = std::exchange(entry, v), .id = position};
  });
  std::uint32_t edges = 0;
  for (auto& vertex : std::span(topology.vertices).first(topology.owned)) vertex.first_edge = edges += vertex.first_edge;
  std::ranges::fill(std::span(topology.vertices).subspan(topology.owned), Topology::Vertex{edges, no_vertex});
}

// Mirrors take the order that their owner gave them, and with it that order's use of the cache.
Rounds<> LocalIds::number_mirrors(Peer& peer, std::vector<Array<Position>> wanted, Topology& topology) {
  auto asked = co_await peer.exchange(wanted);
  for (auto& positions : asked) {
    for (Position& position : positions) position = (*this)[position];
  }
  const auto homes = co_await peer.exchange(std::move(asked));

  LocalId mirror = topology.owned;
  topology.mirror_homes.reserve(topology.vertices.size() - topology.owned);
  for (const auto& [positions, their_ids] : std::views::zip(wanted, homes)) {
    Array<std::uint64_t> pairs(positions.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = std::uint64_t{their_ids[i]} << 32U | positions[i];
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
