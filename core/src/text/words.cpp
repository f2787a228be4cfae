// Finds words 64 bytes at a time, as the edges in a mask of white space.

#include <array>
#include <bit>
#include <cstring>
#include <memory>

#include "hibana/text.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "text/words.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hibana::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::uint64_t blanks_in_block(const char* block) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  std::uint64_t blanks = 0;
  for (std::size_t at = 0; at < 64; at += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(block) + at);
    const auto control = hn::Lt(hn::Sub(bytes, hn::Set(tag, '\t')), hn::Set(tag, '\r' - '\t' + 1));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Or(control, hn::Eq(bytes, hn::Set(tag, ' '))),
                      reinterpret_cast<std::uint8_t*>(&bits));
    blanks |= bits << at;
  }
  return blanks;
}

}  // namespace hibana::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hibana {
namespace {

HWY_EXPORT(blanks_in_block);

/// Calls `visit(first, size)` for each word, in a copy of the line that may be read 16 bytes past
/// the start of any.
void for_each_word(std::string_view line, auto visit) {
  constexpr std::size_t block = 64;
  std::array<char, 1024> small;
  std::unique_ptr<char[]> large;
  if (line.size() + block > small.size()) {
    large = std::make_unique_for_overwrite<char[]>(line.size() + block);
  }
  char* text = large ? large.get() : small.data();
  std::memset(text + line.copy(text, line.size()), ' ', block);

  const char* word = nullptr;  // One that began in an earlier block.
  for (const char* at = text; at <= text + line.size(); at += block) {
    const std::uint64_t letters = ~HWY_DYNAMIC_DISPATCH(blanks_in_block)(at);
    const std::uint64_t after_letters = letters << 1U | static_cast<std::uint64_t>(word != nullptr);
    std::uint64_t starts = letters & ~after_letters;
    std::uint64_t ends = ~letters & after_letters;
    const auto next = [&](std::uint64_t& edges) {
      return at + std::countr_zero(std::exchange(edges, edges & (edges - 1)));
    };
    if (word != nullptr && ends != 0) {
      visit(word, static_cast<std::size_t>(next(ends) - word));
      word = nullptr;
    }
    while (ends != 0) {
      const char* first = next(starts);
      visit(first, static_cast<std::size_t>(next(ends) - first));
    }
    if (starts != 0) word = next(starts);
  }
}

/// For each size, the masks of that many bytes in two words.
constexpr auto leading_bytes = [] {
  std::array<std::array<std::uint64_t, 2>, Text::most_in_place + 1> masks{};
  for (std::size_t size = 0; size < masks.size(); ++size) {
    for (std::size_t i = 0; i < size; ++i) masks[size][i / 8] |= std::uint64_t{0xff} << i % 8 * 8;
  }
  return masks;
}();

}  // namespace

std::vector<Text> words(std::string_view line) {
  std::vector<Text> found;
  found.reserve(line.size() / 4 + 1);
  for_each_word(line, [&](const char* first, std::size_t size) {
    if (size > Text::most_in_place) {
      found.emplace_back(std::string_view(first, size));
      return;
    }
    std::array<std::uint64_t, 2> bytes{};
    std::memcpy(bytes.data(), first, sizeof bytes);
    Text& word = found.emplace_back();
    word.head_ = bytes[0] & leading_bytes[size][0];
    word.rest_ = (bytes[1] & leading_bytes[size][1]) | std::uint64_t{size} << 56U;
  });
  return found;
}

std::vector<std::string> split(std::string_view line) {
  std::vector<std::string> found;
  found.reserve(line.size() / 4 + 1);
  for_each_word(line,
                [&](const char* first, std::size_t size) { found.emplace_back(first, size); });
  return found;
}

}  // namespace hibana
#endif
