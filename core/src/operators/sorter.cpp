#include "hibana/operators/sorter.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <bit>

namespace hibana::detail {

std::uint64_t sort_prefixes(std::span<std::uint64_t> prefixes) {
  if (prefixes.empty()) return 0;
  const auto [least, most] = std::ranges::minmax(prefixes);
  const std::uint64_t position = std::bit_ceil(prefixes.size()) - 1;
  const int unused = std::min(std::countl_zero(most - least), 63);
  for (std::size_t i = 0; i < prefixes.size(); ++i) {
    prefixes[i] = ((prefixes[i] - least) << unused & ~position) | i;
  }
  if (least != most) hwy::Sorter()(prefixes.data(), prefixes.size(), hwy::SortAscending());
  return position;
}

}  // namespace hibana::detail
