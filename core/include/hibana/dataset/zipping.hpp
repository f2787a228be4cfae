#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "hibana/operators/actions.hpp"
#include "hibana/operators/combining.hpp"

namespace hibana::detail {

/// Pairing by position.
template <class T>
struct Zipping {
  /// Pairs the elements of two datasets that have as many partitions, each as long.
  template <class U>
  [[nodiscard]] Dataset<std::pair<T, U>> zip(this const Dataset<T>& self, const Dataset<U>& other) {
    return Dataset<std::pair<T, U>>(
        make_zipped("zip", {self.node(), other.node()}, Stream::bind(Zip<T, U>{})));
  }

  /// The elements of the range `f(partition, other's partition, args...)`. Both are vectors or both
  /// are sequences, as for `map_partitions`, and their lengths may differ.
  template <class A, class F, class... Args>
    requires(!is_instance<F, Dataset>)
  [[nodiscard]] auto zip_partitions(this const Dataset<T>& self, const Dataset<A>& a, F f,
                                    Args... args) {
    return zipped<T, A>({self.node(), a.node()}, f, std::move(args)...);
  }

  template <class A, class B, class F, class... Args>
    requires(!is_instance<F, Dataset>)
  [[nodiscard]] auto zip_partitions(this const Dataset<T>& self, const Dataset<A>& a,
                                    const Dataset<B>& b, F f, Args... args) {
    return zipped<T, A, B>({self.node(), a.node(), b.node()}, f, std::move(args)...);
  }

  template <class A, class B, class C, class F, class... Args>
  [[nodiscard]] auto zip_partitions(this const Dataset<T>& self, const Dataset<A>& a,
                                    const Dataset<B>& b, const Dataset<C>& c, F f, Args... args) {
    return zipped<T, A, B, C>({self.node(), a.node(), b.node(), c.node()}, f, std::move(args)...);
  }

  /// Each element with its position, from 0. With several partitions it runs a job at once, to
  /// count them.
  [[nodiscard]] Dataset<std::pair<T, std::int64_t>> zip_with_index(this const Dataset<T>& self) {
    if (self.partitions() == 1) return self.zip_with_unique_id();
    return narrow<std::pair<T, std::int64_t>>(self.node(), "zip_with_index", {}, Number<T>{},
                                              partition_starts(self.node(), "zip_with_index"));
  }

  /// Numbers the elements of partition `i` of `n` as `i`, `i + n`, `i + 2n`..., with no job.
  [[nodiscard]] Dataset<std::pair<T, std::int64_t>> zip_with_unique_id(
      this const Dataset<T>& self) {
    return narrow<std::pair<T, std::int64_t>>(self.node(), "zip_with_unique_id", {}, Number<T>{});
  }

 private:
  template <class... Elements>
  static auto zipped(const std::vector<NodePointer>& parents, auto f, auto... args) {
    constexpr bool vectors = Takes<decltype(f), std::vector<Elements>..., const decltype(args)&...>;
    using U = ElementOf<
        std::invoke_result_t<decltype(f), FormOf<vectors, Elements>..., const decltype(args)&...>>;
    return Dataset<U>(make_zipped(
        "zip_partitions", parents,
        Stream::bind(ZipPartitions<U, FormOf<vectors, Elements>...>{}, f, std::move(args)...)));
  }
};

}  // namespace hibana::detail
