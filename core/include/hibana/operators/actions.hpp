#pragma once

// What an action's task does with its partition.

#include <cstdint>
#include <optional>
#include <vector>

#include "hibana/plan/node.hpp"

namespace hibana::detail {

template <class T>
struct Reduce {
  template <class V>
  static void add(std::optional<T>& total, V&& value, const auto& combine, const auto&... args) {
    if (total) {
      total = combine(std::move(*total), std::forward<V>(value), args...);
    } else {
      total.emplace(std::forward<V>(value));
    }
  }

  static Yield operator()(Task& task, const auto&... combine) {
    std::optional<T> total;
    for_each_element<T>(
        task, 0, [&]<class V>(V&& value) { add(total, std::forward<V>(value), combine...); });
    return Yield::of(std::move(total));
  }
};

std::int64_t count_elements(const NodePointer& node);

}  // namespace hibana::detail
