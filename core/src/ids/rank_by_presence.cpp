// Each partition marks the numbers that it holds in a bitmap, and merges one slice of everyone's.
// If no number is missing, a rank is a subtraction. Otherwise it is the count of numbers before
// the number's block of 256, plus a byte that gives its place within the block.

#include <algorithm>
#include <bit>

#include "ids/ranking.hpp"

namespace hibana {
namespace {

using Bitmap = Array<std::uint64_t>;

constexpr std::size_t block_size = 256;
constexpr std::size_t words_in_block = block_size / 64;

struct Slice {
  Bitmap present;
  Array<std::uint8_t> place_in_block;
};

Bitmap mark(const IdColumns& columns, std::uint32_t lowest, std::size_t blocks) {
  Bitmap present(blocks * words_in_block, 0);
  const auto set = [words = present.data(), lowest](std::uint32_t code) {
    words[(code - lowest) / 64] |= std::uint64_t{1} << ((code - lowest) % 64);
  };
  // In a sorted column each write waits for the one before, so several stretches advance together.
  constexpr std::size_t stretches = 4;
  for (const auto column : columns) {
    const std::size_t length = column.size() / stretches;
    for (std::size_t i = 0; i < length; ++i) {
      for (std::size_t stretch = 0; stretch < stretches; ++stretch) set(column[stretch * length + i]);
    }
    std::ranges::for_each(column.subspan(stretches * length), set);
  }
  return present;
}

std::vector<Bitmap> cut(const Bitmap& present, std::size_t parts) {
  const auto start = [&](std::size_t part) {
    return present.data() + (present.size() / words_in_block * part / parts * words_in_block);
  };
  std::vector<Bitmap> slices;
  for (std::size_t part = 0; part < parts; ++part) slices.emplace_back(start(part), start(part + 1));
  return slices;
}

Bitmap merge(std::vector<Bitmap> slices) {
  Bitmap merged = std::move(slices[0]);
  for (const Bitmap& slice : std::span(slices).subspan(1)) {
    std::ranges::transform(merged, slice, merged.begin(), std::bit_or{});
  }
  return merged;
}

std::uint32_t count_present(std::span<const std::uint64_t> words) {
  int count = 0;
  for (const std::uint64_t word : words) count += std::popcount(word);
  return static_cast<std::uint32_t>(count);
}

Slice with_places(Bitmap present) {
  Array<std::uint8_t> places(present.size() * 64);
  std::uint8_t place = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (i % block_size == 0) place = 0;
    places[i] = place;
    place += (present[i / 64] >> (i % 64)) & 1;
  }
  return {std::move(present), std::move(places)};
}

struct Block {
  const std::uint64_t* present;
  const std::uint8_t* places;
  std::uint32_t first_rank;
};

std::vector<Block> blocks_of(const Gathered<Slice>& slices) {
  std::vector<Block> blocks;
  std::uint32_t rank = 0;
  for (const auto& slice : slices) {
    for (std::size_t word = 0; word < slice->present.size(); word += words_in_block) {
      blocks.push_back({&slice->present[word], &slice->place_in_block[word * 64], rank});
      rank += count_present({&slice->present[word], words_in_block});
    }
  }
  return blocks;
}

void name_own_range(IdDirectory& directory, const std::vector<Block>& blocks, std::uint32_t lowest) {
  directory.names.entries.reserve(directory.own_count());
  const auto after = std::ranges::upper_bound(blocks, directory.first_rank(), {}, &Block::first_rank);
  const auto first = static_cast<std::size_t>(after - blocks.begin()) - 1;
  std::uint32_t rank = blocks[first].first_rank;
  for (std::size_t word = first * words_in_block; rank < directory.end_rank(); ++word) {
    std::uint64_t bits = blocks[word / words_in_block].present[word % words_in_block];
    for (; bits != 0 && rank < directory.end_rank(); bits &= bits - 1) {
      const auto number = static_cast<std::int64_t>(lowest + (word * 64)) + std::countr_zero(bits);
      if (rank++ >= directory.first_rank()) directory.names.push_back(IdView::of_number(number));
    }
  }
}

void rewrite(const IdColumns& columns, std::uint32_t lowest, auto rank_of) {
  for (const auto column : columns) {
    for (std::uint32_t& code : column) code = rank_of(code - lowest);
  }
}

}  // namespace

Rounds<IdDirectory> rank_by_presence(Peer& peer, const IdColumns& columns, std::uint32_t lowest,
                                     std::uint32_t highest) {
  const auto parts = static_cast<std::size_t>(peer.count());
  auto outgoing = cut(mark(columns, lowest, ((highest - lowest) / block_size) + 1), parts);
  Bitmap present = merge(co_await peer.exchange(std::move(outgoing)));
  const std::uint64_t total = co_await peer.sum(std::uint64_t{count_present(present)});

  IdDirectory directory{.starts = {}, .partition = static_cast<std::uint32_t>(peer.index())};
  for (std::size_t part = 0; part <= parts; ++part) {
    directory.starts.push_back(static_cast<std::uint32_t>(total * part / parts));
  }
  if (total == highest - lowest + 1) {
    directory.first_number = lowest;
    if (lowest > 0) rewrite(columns, lowest, std::identity{});
    co_return directory;
  }
  const auto slices = co_await peer.all_gather(with_places(std::move(present)));
  const std::vector<Block> blocks = blocks_of(slices);
  name_own_range(directory, blocks, lowest);
  rewrite(columns, lowest, [table = blocks.data()](std::uint32_t offset) {
    const Block& block = table[offset / block_size];
    return block.first_rank + block.places[offset % block_size];
  });
  co_return directory;
}

}  // namespace hibana
