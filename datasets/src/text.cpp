// Lines of twelve words from a vocabulary of a million. A word's frequency is inverse to its rank,
// and rarer words are longer.
#include <bit>
#include <cmath>

#include "blocks.hpp"

namespace hibana::datasets {
namespace {

constexpr double vocabulary = 1e6;
constexpr int words_per_line = 12;

/// From 1 to the vocabulary's size: uniform in the logarithm, rounded to the nearest.
std::uint32_t draw_rank(Random& random) {
  return static_cast<std::uint32_t>(std::lround(0.5 * std::pow(2 * vocabulary, random.uniform())));
}

void append_word(std::string& line, std::uint32_t rank, std::uint64_t seed) {
  Random random(seed, Purpose::word, rank);
  const int length = 2 + (std::bit_width(rank) - 1) / 3 + static_cast<int>(random.below(3));
  for (int i = 0; i < length; ++i) line += static_cast<char>('a' + random.below(26));
}

std::vector<std::string> lines_of(const Block& bytes, std::uint64_t seed) {
  Random random(seed, Purpose::line, bytes.first);
  std::vector<std::string> lines;
  for (std::uint64_t left = bytes.count; left > 0; left -= lines.back().size() + 1) {
    std::string& line = lines.emplace_back();
    for (int word = 0; word < words_per_line; ++word) {
      if (word > 0) line += ' ';
      append_word(line, draw_rank(random), seed);
    }
    // A block's last line is cut to fit, and leaves no room that only an empty line could fill.
    if (line.size() + 2 >= left) line.resize(left - 1, 's');
    if (line.ends_with(' ')) line.back() = 's';
  }
  return lines;
}

}  // namespace

Dataset<std::string> text(Context& ctx, const Options& options) {
  check_size(options, 2, 1'000'000'000'000, "bytes");
  std::vector<Block> blocks = cut(options.size, 1 << 22);
  if (blocks.back().count == 1) {  // too little for a line
    blocks.pop_back();
    ++blocks.back().count;
  }
  return deal(ctx, std::move(blocks)).flat_map(fn<lines_of>, options.seed);
}

}  // namespace hibana::datasets
