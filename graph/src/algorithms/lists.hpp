#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

#include "hibana/array.hpp"

namespace hibana::graph::detail {

/// Many lists in one array.
template <class T>
struct Lists {
  Array<std::uint32_t> starts = {0};  ///< With one more to end the last.
  Array<T> items;

  [[nodiscard]] std::span<const T> operator[](std::size_t list) const {
    return {items.data() + starts[list], items.data() + starts[list + 1]};
  }
  /// Makes a list of the items that were added since the last.
  void end_list() { starts.push_back(static_cast<std::uint32_t>(items.size())); }

  /// A counting sort. `for_each(add)` calls `add(list, item)` for each item, and is called twice.
  static Lists of(std::size_t count, auto for_each) {
    Lists lists{.starts = Array<std::uint32_t>(count + 2, 0)};
    std::uint32_t* const next = lists.starts.data() + 1;
    for_each([next](std::size_t list, const T& /*item*/) { ++next[list + 1]; });
    std::partial_sum(next, next + count + 1, next);
    lists.items.resize(lists.starts.back());
    for_each([next, items = lists.items.data()](std::size_t list, const T& item) {
      items[next[list]++] = item;
    });
    lists.starts.pop_back();
    return lists;
  }
};

}  // namespace hibana::graph::detail
