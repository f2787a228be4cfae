#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "als/factor_table.hpp"
#include "ratings/blocks.hpp"

namespace hibana::ml::detail {

enum Side : std::uint8_t { user_side, item_side };
inline constexpr std::array both_sides{user_side, item_side};

inline constexpr int most_iterations = 100'000;

constexpr Side other(Side side) { return side == user_side ? item_side : user_side; }

inline const Block& block_of(const RatingBlocks& ratings, Side side) {
  return side == user_side ? ratings.users : ratings.items;
}

/// Everything that an iteration changes, and so what a checkpoint holds. Only the tables differ
/// between partitions.
struct AlsState {
  std::array<FactorTable, 2> tables;
  /// After each iteration so far, on the training ratings and on any that are held out.
  std::vector<double> losses;
  std::vector<double> scores;
  /// What explicit ALS learns about its regularisation.
  std::array<std::vector<double>, 2> precisions;
  double noise = 0;

  [[nodiscard]] int iterations() const { return static_cast<int>(losses.size()); }
};

}  // namespace hibana::ml::detail
