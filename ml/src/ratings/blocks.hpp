#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/ids/id_list.hpp"
#include "hibana/ml/summary.hpp"
#include "ratings/sparse_rows.hpp"

namespace hibana::ml::detail {

/// Blocks begin at multiples of this many rows. A floating-point sum over one such group is
/// therefore the same however the rows are partitioned.
inline constexpr std::uint32_t row_group = 64;

/// One partition's share of one side, the users or the items: a run of rows in the natural order of
/// their ids, each with all of its ratings.
///
/// A partition's factor table for a side has a *slot* for each row of its block, and after those a
/// slot for each row of another block that its ratings mention.
struct Block {
  std::uint32_t first = 0;  ///< The place of the first row among all the rows of the side.
  IdList names;
  /// The columns are slots of the other side, listed in the natural order of their ids.
  SparseRows ratings;
  /// The places of the rows in the later slots, ascending, and so grouped by the owning partition.
  Array<std::uint32_t> imports;
  /// For each partition, the rows of this block that it imports.
  std::vector<Array<std::uint32_t>> exports;

  [[nodiscard]] std::size_t rows() const { return ratings.rows(); }
  [[nodiscard]] std::size_t slots() const { return rows() + imports.size(); }
  [[nodiscard]] std::uint32_t place_of(std::uint32_t slot) const {
    return slot < rows() ? first + slot : imports[slot - rows()];
  }
};

/// What a partition keeps of the ratings.
struct RatingBlocks {
  Block users;
  Block items;
  RatingSummary summary;

  [[nodiscard]] std::uint64_t bytes() const {
    return 8 * (users.ratings.entries() + items.ratings.entries());
  }
};

}  // namespace hibana::ml::detail
