#include "formats/reverses.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>
#include <ranges>

#include "hibana/serial/hash.hpp"

namespace hibana::graph {
namespace {

constexpr std::uint64_t sample_size = 4096;
/// With at least a quarter of the sample left once loops are dropped, this is over six standard
/// deviations of the sampled share.
constexpr double safe_margin = 0.1;
constexpr std::uint64_t odd_constant = 0x9E37'79B9'7F4A'7C15;

void for_each_pair(const LinkRows& rows, auto visit) {
  for (const EndsChunk& chunk : rows.chunks) {
    const std::uint32_t* to = chunk.to.data();
    for (const std::uint32_t from : chunk.from) visit(pair_of(from, *to++));
  }
}

/// The reverses of this partition's sampled rows: one row from each of equal stretches of the file.
Pairs sample_reverses(const LinkRows& rows) {
  Pairs reverses;
  auto chunk = rows.chunks.begin();
  std::uint64_t chunk_start = rows.first;
  for (std::uint64_t i = 0; i < sample_size; ++i) {
    const std::uint64_t row = ((i * rows.total) + (mix(i + 1) % rows.total)) / sample_size;
    if (row < chunk_start) continue;
    for (; chunk != rows.chunks.end() && row - chunk_start >= chunk->from.size(); ++chunk) {
      chunk_start += chunk->from.size();
    }
    if (chunk == rows.chunks.end()) break;
    const std::uint64_t pair =
        pair_of(chunk->from[row - chunk_start], chunk->to[row - chunk_start]);
    if (pair != reverse_of(pair)) reverses.push_back(reverse_of(pair));
  }
  return reverses;
}

/// Which of the sorted `wanted` are among the rows. Of equal ones, the first is marked.
Array<std::uint8_t> find_pairs(const LinkRows& rows, const Pairs& wanted) {
  constexpr int filter_bits = 18;
  const auto slot = [](std::uint64_t pair) { return (pair * odd_constant) >> (64 - filter_bits); };
  std::bitset<std::size_t{1} << filter_bits> filter;
  for (const std::uint64_t pair : wanted) filter.set(slot(pair));
  Array<std::uint8_t> found(wanted.size(), 0);
  for_each_pair(rows, [&](std::uint64_t pair) {
    if (!filter[slot(pair)]) return;
    const auto match = std::ranges::lower_bound(wanted, pair);
    if (match != wanted.end() && *match == pair) found[match - wanted.begin()] = 1;
  });
  return found;
}

}  // namespace

Rounds<PairCounts> count_pairs(Peer& peer, const LinkRows& rows) {
  std::vector<Pairs> outgoing(peer.count());
  std::uint64_t loops = 0;
  for_each_pair(rows, [&](std::uint64_t pair) {
    if (pair == reverse_of(pair)) {
      ++loops;
    } else {
      outgoing[mix(std::min(pair, reverse_of(pair))) % outgoing.size()].push_back(pair);
    }
  });
  Pairs pairs;
  for (Pairs& arrived : co_await peer.exchange(std::move(outgoing))) {
    pairs.append_range(std::exchange(arrived, Pairs()));
  }
  PairCounts counts = count_among(std::move(pairs));
  counts.loops = loops;
  co_return co_await peer.sum(counts);
}

Rounds<bool> look_directed(Peer& peer, const LinkRows& rows) {
  if (rows.total > sample_size) {
    Pairs wanted;
    for (const auto& part : co_await peer.all_gather(sample_reverses(rows)))
      wanted.append_range(*part);
    std::ranges::sort(wanted);
    const auto found = co_await peer.all_gather(find_pairs(rows, wanted));
    const auto hits = std::ranges::count_if(wanted, [&](std::uint64_t pair) {
      const auto first = std::ranges::lower_bound(wanted, pair) - wanted.begin();
      return std::ranges::any_of(found, [&](const auto& marks) { return (*marks)[first] != 0; });
    });
    if (wanted.size() >= sample_size / 4) {
      const double share = static_cast<double>(hits) / static_cast<double>(wanted.size());
      if (std::abs(share - 0.5) > safe_margin) co_return share > 0.5;
    }
  }
  co_return (co_await count_pairs(peer, rows)).look_directed();
}

}  // namespace hibana::graph
