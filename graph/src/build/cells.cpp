#include "hibana/graph/build/cells.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

namespace hibana::graph::detail {
namespace {

/// Enough rows to put a few hundred across each possible cut.
std::vector<std::pair<Position, Position>> sample_of(const std::vector<RowEnds>& rows,
                                                     std::size_t wanted) {
  std::size_t total = 0;
  for (const RowEnds& part : rows) total += part.from.size();
  const std::size_t stride = std::max<std::size_t>(total / wanted, 4) | 1U;
  std::vector<std::pair<Position, Position>> sample;
  sample.reserve(total / stride + rows.size());
  for (const RowEnds& part : rows) {
    for (std::size_t i = 0; i < part.from.size(); i += stride)
      sample.emplace_back(std::minmax(part.from[i], part.to[i]));
  }
  return sample;
}

void tally_column(const Cells& cells, std::span<const Position> positions,
                  std::vector<std::uint64_t>& edges) {
  // Rows are often in order, and adding to one counter again and again is slow.
  constexpr std::size_t run = 32;
  for (; positions.size() >= run; positions = positions.subspan(run)) {
    Position differences = 0;
    for (const Position position : positions.first<run>()) differences |= position ^ positions[0];
    if (differences >> cells.shift == 0) {
      edges[cells.of(positions[0])] += run;
    } else {
      for (const Position position : positions.first<run>()) ++edges[cells.of(position)];
    }
  }
  for (const Position position : positions) ++edges[cells.of(position)];
}

}  // namespace

// More cells share a search's front more evenly; larger ones cut fewer edges.
std::uint32_t Cells::usual_size(std::uint32_t vertices, int partitions) {
  constexpr std::uint32_t good_size = 32768;
  const std::uint32_t share = vertices / partitions;
  return share / std::clamp<std::uint32_t>(share / good_size, 8, 256) + 1;
}

Cells Cells::of_size(std::uint32_t usual_size) {
  return {.shift = static_cast<unsigned>(std::bit_width(usual_size / 64))};
}

Position Cells::add(std::uint32_t size) {
  const auto start = static_cast<Position>(positions());
  by_granule.resize(by_granule.size() + ((size + (1U << shift) - 1) >> shift),
                    static_cast<std::uint32_t>(count()));
  list.push_back({.start = start, .size = size});
  return start;
}

Rounds<Cells> Cells::covering(Peer& peer, std::uint32_t vertices, std::vector<RowEnds> rows) {
  const std::uint32_t usual = usual_size(vertices, peer.count());
  Cells cells = of_size(usual);
  const std::size_t granules = (std::size_t{vertices} >> cells.shift) + 1;
  const auto sample = sample_of(rows, std::size_t{16} * granules / peer.count() + 1024);

  // How many short rows pass over the start of each granule.
  std::vector<std::int32_t> changes(granules + 1);
  for (const auto& [low, high] : sample) {
    if (high - low >= usual) continue;
    ++changes[(low >> cells.shift) + 1];
    --changes[(high >> cells.shift) + 1];
  }
  std::vector<std::int32_t> crossing(granules + 1);
  for (const auto& theirs : co_await peer.all_gather(std::move(changes))) {
    std::ranges::transform(crossing, *theirs, crossing.begin(), std::plus{});
  }
  std::partial_sum(crossing.begin(), crossing.end(), crossing.begin());

  const std::size_t width = std::max(usual >> cells.shift, 1U);
  while (cells.positions() < vertices) {
    std::size_t end = vertices;
    if (const std::size_t first = cells.by_granule.size(); first + width + width / 4 < granules) {
      const auto choices =
          std::span(crossing).subspan(first + width - width / 4, width / 4 * 2 + 1);
      end = static_cast<std::size_t>(&*std::ranges::min_element(choices) - crossing.data())
            << cells.shift;
    }
    cells.add(static_cast<std::uint32_t>(end - cells.positions()));
  }

  const auto leaves = [&](const auto& row) { return cells.of(row.first) != cells.of(row.second); };
  const auto leaving =
      co_await peer.sum(static_cast<double>(std::ranges::count_if(sample, leaves)));
  cells.leaving = leaving / std::max(co_await peer.sum(static_cast<double>(sample.size())), 1.0);
  co_return std::move(cells);
}

std::vector<std::uint64_t> Cells::tally(const std::vector<RowEnds>& rows, bool both_ways) const {
  std::vector<std::uint64_t> edges(count());
  for (const RowEnds& part : rows) {
    tally_column(*this, part.from, edges);
    if (!both_ways) continue;
    tally_column(*this, part.to, edges);
    for (const auto [from, to] : std::views::zip(part.from, part.to)) {
      if (from == to) --edges[of(from)];
    }
  }
  return edges;
}

Rounds<std::uint64_t> Cells::deal(Peer& peer, std::vector<std::uint64_t> edges) {
  const auto tallies = co_await peer.all_gather(std::move(edges));
  std::vector<std::uint64_t> loads(peer.count());
  std::uint64_t mine = 0;
  for (const auto [index, cell] : std::views::enumerate(list)) {
    std::uint64_t here = 0;
    for (const auto& tally : tallies) here += (*tally)[index];
    cell.owner = static_cast<int>(std::ranges::min_element(loads) - loads.begin());
    loads[cell.owner] += here + cell.size;
    mine += cell.owner == peer.index() ? here : 0;
  }
  co_return mine;
}

}  // namespace hibana::graph::detail
