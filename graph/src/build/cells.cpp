#include "hibana/graph/build/cells.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <queue>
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

/// The sum of all partitions' arrays. One partition adds, since there may be very many.
template <class T>
Rounds<std::shared_ptr<const std::vector<T>>> add_up(Peer& peer, std::vector<T> mine) {
  std::vector<std::vector<T>> outgoing(peer.count());
  outgoing[0] = std::move(mine);
  auto parts = co_await peer.exchange(std::move(outgoing));
  for (const auto& part : parts | std::views::drop(1)) {
    std::ranges::transform(parts[0], part, parts[0].begin(), std::plus{});
  }
  co_return (co_await peer.all_gather(std::move(parts[0]))).front();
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
  const std::uint32_t most = std::clamp(1024 / partitions, 4, 256);
  return share / std::min(std::max(share / good_size, 16U), most) + 1;
}

// Every partition holds a table by granule, so their number is bounded.
Cells Cells::of_size(std::uint32_t usual_size, std::uint32_t vertices) {
  return {.shift =
              static_cast<unsigned>(std::bit_width(std::max(usual_size / 64, vertices / 32768)))};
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
  Cells cells = of_size(usual, vertices);
  const std::size_t granules = (std::size_t{vertices} >> cells.shift) + 1;
  const auto sample = sample_of(rows, std::size_t{16} * granules / peer.count() + 1024);

  // How many short rows pass over the start of each granule.
  std::vector<std::int32_t> changes(granules + 1);
  for (const auto& [low, high] : sample) {
    if (high - low >= usual) continue;
    ++changes[(low >> cells.shift) + 1];
    --changes[(high >> cells.shift) + 1];
  }
  std::vector<std::int32_t> crossing = *co_await add_up(peer, std::move(changes));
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
  const auto totals = co_await add_up(peer, std::move(edges));
  using Load = std::pair<std::uint64_t, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (int p = 0; p < peer.count(); ++p) loads.emplace(0, p);
  std::uint64_t mine = 0;
  for (const auto [cell, here] : std::views::zip(list, *totals)) {
    const auto [load, lightest] = loads.top();
    loads.pop();
    loads.emplace(load + here + cell.size, lightest);
    cell.owner = lightest;
    mine += lightest == peer.index() ? here : 0;
  }
  co_return mine;
}

}  // namespace hibana::graph::detail
