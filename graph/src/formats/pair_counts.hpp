#pragma once

// The rule for whether a table's rows are directions or cables.

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "hibana/array.hpp"

namespace hibana::graph {

/// The ends of rows, each as `pair_of` gives them.
using Pairs = Array<std::uint64_t>;

inline std::uint64_t pair_of(std::uint32_t from, std::uint32_t to) {
  return (std::uint64_t{from} << 32) | to;
}

inline std::uint64_t reverse_of(std::uint64_t pair) { return std::rotl(pair, 32); }

struct PairCounts {
  std::uint64_t loops = 0;
  /// The other rows; and of those, how many have a reverse and how many repeat an earlier row.
  std::uint64_t others = 0;
  std::uint64_t with_reverse = 0;
  std::uint64_t parallel = 0;

  void operator+=(const PairCounts& more);
  [[nodiscard]] bool look_directed() const { return 2 * with_reverse >= others; }
};

/// Counts within pairs, none a loop, that come with all their reverses and repeats.
[[nodiscard]] PairCounts count_among(Pairs pairs);

// For a table that does not `look_directed`.
[[noreturn]] void ask_for_direction(const std::string& name);
[[nodiscard]] std::string assumed_direction_notice(const std::string& name);

}  // namespace hibana::graph
