#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "parallel/exact_sum.hpp"
#include "query/scores.hpp"

namespace hibana::ml::detail {

/// The textbook measures of ranked lists, summed over users.
struct RankingSums {
  ExactSum precision;
  ExactSum recall;
  ExactSum ndcg;
  ExactSum average_precision;
  std::vector<std::uint64_t> listed;  ///< A bit for each item that is in some list.

  static RankingSums over(std::size_t items) {
    return {.listed = std::vector<std::uint64_t>((items + 63) / 64)};
  }

  /// Judges a list of at most `count` items. `relevant` is ascending, distinct and not empty.
  void add(const List& list, std::span<const std::uint64_t> relevant, std::size_t count);

  RankingSums& operator+=(const RankingSums& other);

  [[nodiscard]] std::size_t items_listed() const;
};

}  // namespace hibana::ml::detail
