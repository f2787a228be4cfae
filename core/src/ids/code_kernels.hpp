#pragma once

// Passes over columns of codes, compiled for each instruction set and chosen at run time.

#include <cstdint>
#include <span>

namespace hibana {

struct CodeExtent {
  std::uint32_t lowest = ~std::uint32_t{0};
  std::uint32_t highest = 0;
};

/// Which of 32 consecutive numbers are present, and how many are before them.
struct PresenceWord {
  std::uint32_t bits;
  std::uint32_t before;
};

/// Widens `extent` to cover `codes`.
void extend(CodeExtent& extent, std::span<const std::uint32_t> codes);

/// Sets bit `code - lowest` for each code.
void mark_present(std::span<const std::uint32_t> codes, std::uint32_t lowest, std::uint32_t* bits);

/// Replaces each code by the count of present numbers below it.
void rank_present(std::span<std::uint32_t> codes, std::uint32_t lowest, const PresenceWord* words);

}  // namespace hibana
