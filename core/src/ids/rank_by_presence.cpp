// Each partition marks the numbers that it holds in a bitmap, and merges one slice of everyone's.
// A number's rank is then the count of bits before its own: a subtraction, if none is missing.

#include <algorithm>
#include <bit>

#include "ids/code_kernels.hpp"
#include "ids/ranking.hpp"

namespace hibana {
namespace {

using Bitmap = Array<std::uint32_t>;

/// The numbers in `columns`, as a slice of the bitmap for each partition.
std::vector<Bitmap> mark(const IdColumns& columns, CodeExtent extent, std::size_t parts) {
  Bitmap present(((extent.highest - extent.lowest) / 32) + 1, 0);
  for (const auto column : columns) mark_present(column, extent.lowest, present.data());
  const auto start = [&](std::size_t part) {
    return present.data() + (present.size() * part / parts);
  };
  std::vector<Bitmap> slices;
  for (std::size_t part = 0; part < parts; ++part)
    slices.emplace_back(start(part), start(part + 1));
  return slices;
}

Bitmap merge(std::vector<Bitmap> slices) {
  Bitmap merged = std::move(slices[0]);
  for (const Bitmap& slice : std::span(slices).subspan(1)) {
    std::ranges::transform(merged, slice, merged.begin(), std::bit_or{});
  }
  return merged;
}

/// The whole bitmap with its running count, and a last, empty word that has the total.
Array<PresenceWord> count_along(const Gathered<Bitmap>& slices) {
  Array<PresenceWord> words;
  std::uint32_t count = 0;
  for (const auto& slice : slices) {
    for (const std::uint32_t bits : *slice) {
      words.push_back({bits, count});
      count += static_cast<std::uint32_t>(std::popcount(bits));
    }
  }
  words.push_back({0, count});
  return words;
}

void name_own_range(IdDirectory& directory, std::span<const PresenceWord> words,
                    std::int64_t lowest) {
  const std::uint32_t first = directory.first_rank();
  const std::uint32_t end = directory.end_rank();
  directory.names.entries.reserve(end - first);
  auto word = std::ranges::upper_bound(words, first, {}, &PresenceWord::before) - 1;
  for (std::uint32_t rank = word->before; rank < end; ++word) {
    const std::int64_t base = lowest + ((word - words.begin()) * 32);
    for (std::uint32_t bits = word->bits; bits != 0 && rank < end; bits &= bits - 1) {
      if (rank++ >= first)
        directory.names.push_back(IdView::of_number(base + std::countr_zero(bits)));
    }
  }
}

}  // namespace

Rounds<IdDirectory> rank_by_presence(Peer& peer, const IdColumns& columns, CodeExtent extent) {
  const auto parts = static_cast<std::size_t>(peer.count());
  Bitmap own_slice = merge(co_await peer.exchange(mark(columns, extent, parts)));
  const auto words = count_along(co_await peer.all_gather(std::move(own_slice)));
  const std::uint64_t total = words.back().before;

  IdDirectory directory{.starts = {}, .partition = static_cast<std::uint32_t>(peer.index())};
  for (std::size_t part = 0; part <= parts; ++part) {
    directory.starts.push_back(static_cast<std::uint32_t>(total * part / parts));
  }
  if (total == extent.highest - extent.lowest + 1) {
    directory.first_number = extent.lowest;
  } else {
    name_own_range(directory, words, extent.lowest);
  }
  if (directory.first_number != 0) {
    for (const auto column : columns) rank_present(column, extent.lowest, words.data());
  }
  co_return std::move(directory);
}

}  // namespace hibana
