#include "hibana/graph/build/cells.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace hibana::graph::detail {

Cells Cells::covering(std::uint32_t vertices, int partitions) {
  // More cells share a search's front more evenly; larger ones cut fewer edges.
  constexpr std::uint32_t good_size = 16384;
  const std::uint32_t share = vertices / partitions;
  const std::uint32_t each = std::clamp<std::uint32_t>(share / good_size, 8, 64);
  Cells cells{.shift = static_cast<unsigned>(std::bit_width(share / each / 2))};
  for (std::uint64_t start = 0; start < vertices; start += 1U << cells.shift) {
    cells.sizes.push_back(std::min(1U << cells.shift, static_cast<std::uint32_t>(vertices - start)));
  }
  cells.follows.resize(cells.count());
  return cells;
}

void Cells::tally(std::span<const Position> positions, std::vector<std::uint64_t>& edges) const {
  // Rows are often in order, and adding to one counter again and again is slow.
  constexpr std::size_t run = 32;
  for (; positions.size() >= run; positions = positions.subspan(run)) {
    Position differences = 0;
    for (const Position position : positions.first<run>()) differences |= position ^ positions[0];
    if (of(differences) == 0) {
      edges[of(positions[0])] += run;
    } else {
      for (const Position position : positions.first<run>()) ++edges[of(position)];
    }
  }
  for (const Position position : positions) ++edges[of(position)];
}

Rounds<std::uint64_t> Cells::deal(Peer& peer, std::vector<std::uint64_t> edges) {
  const auto tallies = co_await peer.all_gather(std::move(edges));
  std::vector<std::uint64_t> loads(peer.count());
  std::uint64_t mine = 0;
  owners.resize(count());
  for (std::size_t cell = 0; cell < count(); ++cell) {
    std::uint64_t here = 0;
    for (const auto& tally : tallies) here += (*tally)[cell];
    owners[cell] = follows[cell] ? owners[cell - 1] : static_cast<int>(std::ranges::min_element(loads) - loads.begin());
    loads[owners[cell]] += here + sizes[cell];
    mine += owners[cell] == peer.index() ? here : 0;
  }
  co_return mine;
}

}  // namespace hibana::graph::detail
