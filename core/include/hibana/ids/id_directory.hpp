#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "hibana/ids/id.hpp"
#include "hibana/ids/id_list.hpp"

namespace hibana {

/// What `ranks_of` gives for an id that the directory does not hold.
inline constexpr std::uint32_t unknown_rank = std::numeric_limits<std::uint32_t>::max();

/// One partition's share of a numbering, in which an id's rank is its position in natural order.
/// Each partition names one contiguous range of ranks, and the ranges ascend with the partitions.
struct IdDirectory {
  /// Partition `p` names the ranks from `starts[p]` up to `starts[p + 1]`.
  std::vector<std::uint32_t> starts = {0, 0};
  std::uint32_t partition = 0;
  /// Set when the ids are consecutive numbers. Rank `r` is then this plus `r`, on any partition,
  /// and `names` is empty.
  std::optional<std::uint32_t> first_number;
  IdList names;

  /// How many ids all the partitions hold together.
  [[nodiscard]] std::uint32_t total() const { return starts.back(); }
  [[nodiscard]] std::uint32_t first_rank() const { return starts[partition]; }
  [[nodiscard]] std::uint32_t end_rank() const { return starts[partition + 1]; }
  [[nodiscard]] std::uint32_t own_count() const { return end_rank() - first_rank(); }

  /// The partition that names `rank`.
  [[nodiscard]] std::uint32_t owner_of(std::uint32_t rank) const {
    std::uint32_t owner = 0;
    for (auto left = static_cast<std::uint32_t>(starts.size() - 1); left > 1; left -= left / 2) {
      owner += starts[owner + (left / 2)] <= rank ? left / 2 : 0;
    }
    return owner;
  }

  /// The id of a rank in this partition's range.
  [[nodiscard]] IdView name(std::uint32_t rank) const {
    return first_number ? IdView::of_number(std::int64_t{*first_number} + rank)
                        : names[rank - first_rank()];
  }

  /// The rank of `id`, if it is in this partition's range.
  [[nodiscard]] std::optional<std::uint32_t> find(IdView id) const;
};

}  // namespace hibana
