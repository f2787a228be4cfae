#pragma once

#include <utility>
#include <vector>

#include "hibana/operators/narrow.hpp"

namespace hibana::detail {

/// Transformations of each element or partition by itself.
template <class T>
struct Mapping {
  /// `f(element, args...)` for each element.
  template <class F, class... Args>
  [[nodiscard]] auto map(this const Dataset<T>& self, F f, Args... args) {
    using U = ResultOf<F, T, Args...>;
    return narrow<U>(self.node(), "map", {}, Map<T, U>{}, f, std::move(args)...);
  }

  /// The elements of the range `f(element, args...)`, for each element.
  template <class F, class... Args>
  [[nodiscard]] auto flat_map(this const Dataset<T>& self, F f, Args... args) {
    using U = ElementOf<ResultOf<F, T, Args...>>;
    return narrow<U>(self.node(), "flat_map", {}, FlatMap<T, U>{}, f, std::move(args)...);
  }

  /// The elements for which `keep(element, args...)` holds.
  template <class F, class... Args>
  [[nodiscard]] Dataset<T> filter(this const Dataset<T>& self, F keep, Args... args) {
    return narrow<T>(self.node(), "filter", partitioner_of(*self.node()), Filter<T>{}, keep,
                     std::move(args)...);
  }

  /// The elements of the range `f(partition, args...)`, with each partition as a `std::vector<T>`.
  template <class F, class... Args>
  [[nodiscard]] auto map_partitions(this const Dataset<T>& self, F f, Args... args) {
    using U = ElementOf<ResultOf<F, std::vector<T>, Args...>>;
    return narrow<U>(self.node(), "map_partitions", {}, MapPartitions<T, U>{}, f,
                     std::move(args)...);
  }
};

}  // namespace hibana::detail
