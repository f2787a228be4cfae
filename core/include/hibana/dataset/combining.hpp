#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <utility>

#include "hibana/operators/combining.hpp"
#include "hibana/operators/narrow.hpp"

namespace hibana::detail {

/// Datasets as bags and sets. Those that take `partitions` shuffle, and 0 means the largest count
/// among their inputs.
template <class T>
struct Combining {
  /// The partitions of each dataset in turn, repeats and all. Datasets with equal partitioners
  /// are instead put together partition by partition, and keep it.
  template <std::same_as<Dataset<T>>... Others>
  [[nodiscard]] Dataset<T> union_with(this const Dataset<T>& self, const Others&... others) {
    return detail::union_of<T>({self, others...});
  }

  /// Each element once.
  [[nodiscard]] Dataset<T> distinct(this const Dataset<T>& self, int partitions = 0) {
    return tag(self, "distinct", std::int64_t{1})
        .reduce_by_key(partitions != 0 ? partitions : self.partitions(), std::plus{})
        .keys();
  }

  /// Each element that is in both, once.
  [[nodiscard]] Dataset<T> intersection(this const Dataset<T>& self, const Dataset<T>& other,
                                        int partitions = 0) {
    return compare(self, other, "intersection", partitions,
                   [](Occurrences in) { return in.left > 0 && in.right > 0 ? 1 : 0; });
  }

  /// The elements that are not in `other`, with their repeats.
  [[nodiscard]] Dataset<T> subtract(this const Dataset<T>& self, const Dataset<T>& other,
                                    int partitions = 0) {
    return compare(self, other, "subtract", partitions,
                   [](Occurrences in) { return in.right == 0 ? in.left : 0; });
  }

  /// Every pair of an element from each, in a partition for each pair of partitions. Each input is
  /// read once for every partition of the other, so cache them.
  template <class U>
  [[nodiscard]] Dataset<std::pair<T, U>> cartesian(this const Dataset<T>& self,
                                                   const Dataset<U>& other) {
    return Dataset<std::pair<T, U>>(
        make_product(self.node(), other.node(), Stream::bind(Cartesian<T, U>{})));
  }

  /// The same elements in the same order, in at most that many partitions, with no shuffle.
  [[nodiscard]] Dataset<T> coalesce(this const Dataset<T>& self, int partitions) {
    return Dataset<T>(detail::coalesce(self.node(), partitions));
  }

 private:
  template <class Copies>
  static Dataset<T> compare(const Dataset<T>& left, const Dataset<T>& right, const char* name,
                            int partitions, Copies copies) {
    if (partitions == 0) partitions = std::max(left.partitions(), right.partitions());
    const auto counted = tag(left, name, Occurrences{.left = 1})
                             .union_with(tag(right, name, Occurrences{.right = 1}))
                             .reduce_by_key(partitions, std::plus{});
    return narrow<T>(counted.node(), name, {}, RepeatCounted<T>{}, copies);
  }
};

}  // namespace hibana::detail
