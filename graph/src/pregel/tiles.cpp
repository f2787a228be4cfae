#include "hibana/graph/pregel/tiles.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace hibana::graph::detail {
namespace {

// Starts are read in order, so there may be many. Ends are written at random, so they must fit the
// first-level cache.
constexpr std::size_t starts_in_tile = 65536;
constexpr LocalId ends_in_tile = 2048;
constexpr std::size_t lead = 256;

}  // namespace

Tiles::Tiles(const Topology& topology, const Targets targets)
    : entries_(topology.vertices[topology.owned].first_edge) {
  const Topology::Vertex* const vertices = topology.vertices.data();
  std::vector<std::uint32_t> next(topology.size() / ends_in_tile + 1);
  for (std::size_t first = 0; first < topology.owned; first += starts_in_tile) {
    const std::size_t end = std::min<std::size_t>(first + starts_in_tile, topology.owned);
    std::uint32_t start = vertices[first].first_edge;
    std::ranges::fill(next, 0);
    for (const std::uint32_t edge : std::views::iota(start, vertices[end].first_edge)) {
      targets.prefetch(edge + lead);
      ++next[targets[edge] / ends_in_tile];
    }
    for (LocalId column = 0; column < next.size(); ++column) {
      const std::uint32_t size = std::exchange(next[column], start);
      const LocalId first_to = column * ends_in_tile;
      const LocalId width = std::min(ends_in_tile, topology.size() - first_to);
      if (size > 0) tiles_.emplace_back(first, first_to, width, start, size);
      start += size;
    }
    for (auto v = static_cast<LocalId>(first); v < end; ++v) {
      for (const std::uint32_t edge : topology.edges(v)) {
        targets.prefetch(edge + lead);
        const LocalId to = targets[edge];
        entries_[next[to / ends_in_tile]++] = {static_cast<std::uint16_t>(v - first),
                                               static_cast<std::uint16_t>(to % ends_in_tile)};
      }
    }
  }
}

}  // namespace hibana::graph::detail
