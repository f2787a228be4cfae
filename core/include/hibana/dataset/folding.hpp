#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include "hibana/operators/folding.hpp"

namespace hibana {

struct TreeOptions {
  int depth = 2;  ///< The most levels of merging, with the driver's.
};

namespace detail {

/// Actions that join all elements into one value. They go in the dataset's order, so a function
/// must be associative and need not be commutative.
template <class T>
struct Folding {
  /// All elements joined by `combine(a, b, args...)`. An empty dataset is a `JobError`.
  template <class F, class... Args>
  [[nodiscard]] T reduce(this const Dataset<T>& self, F combine, Args... args) {
    return finish_reduce(reduced(self, combine, args...), "reduce", combine, args...);
  }

  /// `aggregate` with one function for both.
  template <class F, class... Args>
  [[nodiscard]] T fold(this const Dataset<T>& self, T zero, F combine, Args... args) {
    return finish_fold(folded(self, zero, combine, args...), "fold", zero, combine, args...);
  }

  /// Each partition adds its elements to a copy of `zero` with `add(total, element, args...)`, and
  /// the driver adds those to one more with `merge(total, total, args...)`.
  template <class U, class Add, class Merge, class... Args>
  [[nodiscard]] U aggregate(this const Dataset<T>& self, U zero, Add add, Merge merge,
                            Args... args) {
    return finish_fold(folded(self, zero, add, args...), "aggregate", zero, merge, args...);
  }

  /// `reduce`, with executors merging the partitions' results so that few reach the driver.
  template <class F, class... Args>
  [[nodiscard]] T tree_reduce(this const Dataset<T>& self, TreeOptions tree, F combine,
                              Args... args) {
    return finish_reduce(
        detail::merge_in_tree(reduced(self, combine, args...), tree.depth, combine, args...),
        "tree_reduce", combine, args...);
  }

  template <class F, class... Args>
    requires(!std::is_same_v<F, TreeOptions>)
  [[nodiscard]] T tree_reduce(this const Dataset<T>& self, F combine, Args... args) {
    return self.tree_reduce(TreeOptions{}, combine, std::move(args)...);
  }

  /// `aggregate`, likewise.
  template <class U, class Add, class Merge, class... Args>
  [[nodiscard]] U tree_aggregate(this const Dataset<T>& self, TreeOptions tree, U zero, Add add,
                                 Merge merge, Args... args) {
    return finish_fold(
        detail::merge_in_tree(folded(self, zero, add, args...), tree.depth, merge, args...),
        "tree_aggregate", zero, merge, args...);
  }

  template <class U, class Add, class Merge, class... Args>
    requires(!std::is_same_v<U, TreeOptions>)
  [[nodiscard]] U tree_aggregate(this const Dataset<T>& self, U zero, Add add, Merge merge,
                                 Args... args) {
    return self.tree_aggregate(TreeOptions{}, std::move(zero), add, merge, std::move(args)...);
  }

 private:
  static Dataset<T> reduced(const Dataset<T>& data, const auto&... combine) {
    return narrow<T>(data.node(), "reduce_partition", {}, ReducePartition<T>{}, combine...);
  }

  template <class U>
  static Dataset<U> folded(const Dataset<T>& data, const U& zero, const auto&... add) {
    return narrow<U>(data.node(), "fold_partition", {}, FoldPartition<T, U>{}, zero, add...);
  }

  static T finish_reduce(const Dataset<T>& totals, const char* name, const auto& combine,
                         const auto&... args) {
    std::vector<T> parts = gather_elements<T>(totals.node(), name);
    if (parts.empty()) throw_empty_dataset(name);
    T total = std::move(parts.front());
    for (std::size_t i = 1; i < parts.size(); ++i) {
      total = T(combine(std::move(total), T(std::move(parts[i])), args...));
    }
    return total;
  }

  template <class U>
  static U finish_fold(const Dataset<U>& totals, const char* name, U total, const auto& merge,
                       const auto&... args) {
    for (auto&& part : gather_elements<U>(totals.node(), name)) {
      total = U(merge(std::move(total), U(std::move(part)), args...));
    }
    return total;
  }
};

}  // namespace detail
}  // namespace hibana
