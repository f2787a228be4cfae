#pragma once

#include <string>
#include <utility>
#include <vector>

#include "hibana/operators/narrow.hpp"
#include "hibana/operators/partitions.hpp"
#include "hibana/operators/pipe.hpp"
#include "hibana/partitioner.hpp"

namespace hibana::detail {

/// Transformations of each element or each partition.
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

  /// The elements for which `keep(element, args...)` holds. It keeps the partitioner.
  template <class F, class... Args>
  [[nodiscard]] Dataset<T> filter(this const Dataset<T>& self, F keep, Args... args) {
    return narrow<T>(self.node(), "filter", partitioner_of(*self.node()), Filter<T>{}, keep,
                     std::move(args)...);
  }

  /// The elements of the range or generator `f(partition, args...)`. The partition is a
  /// `std::vector<T>`, or may be larger than memory if `f` takes a `const Sequence<T>&`.
  template <class F, class... Args>
  [[nodiscard]] auto map_partitions(this const Dataset<T>& self, F f, Args... args) {
    using Form = FormOf<Takes<F, std::vector<T>, const Args&...>, T>;
    using U = ElementOf<ResultOf<F, Form, Args...>>;
    return narrow<U>(self.node(), "map_partitions", {}, MapPartitions<Form, U>{}, f,
                     std::move(args)...);
  }

  /// Likewise, of `f(index, partition, args...)`.
  template <class F, class... Args>
  [[nodiscard]] auto map_partitions_with_index(this const Dataset<T>& self, F f, Args... args) {
    using Form = FormOf<Takes<F, int, std::vector<T>, const Args&...>, T>;
    using U = ElementOf<ResultOf<F, int, Form, Args...>>;
    return narrow<U>(self.node(), "map_partitions_with_index", {},
                     MapPartitionsWithIndex<Form, U>{}, f, std::move(args)...);
  }

  /// Each partition as one element.
  [[nodiscard]] Dataset<std::vector<T>> glom(this const Dataset<T>& self) {
    return narrow<std::vector<T>>(self.node(), "glom", {}, Glom<T>{});
  }

  /// The pair of `key(element, args...)` and the element, for each element.
  template <class F, class... Args>
  [[nodiscard]] auto key_by(this const Dataset<T>& self, F key, Args... args) {
    using K = ResultOf<F, const T&, Args...>;
    return narrow<std::pair<K, T>>(self.node(), "key_by", {}, KeyBy<K, T>{}, key,
                                   std::move(args)...);
  }

  /// Each `key(element, args...)` with the `Sequence` of its elements, in order. It shuffles.
  template <class F, class... Args>
    requires Takes<F, const T&, const Args&...>
  [[nodiscard]] auto group_by(this const Dataset<T>& self, F key, Args... args) {
    return self.key_by(key, std::move(args)...).group_by_key();
  }

  template <class F, class... Args>
  [[nodiscard]] auto group_by(this const Dataset<T>& self,
                              const Partitioner<ResultOf<F, const T&, Args...>>& partitioner, F key,
                              Args... args) {
    return self.key_by(key, std::move(args)...).group_by_key(partitioner);
  }

  /// The lines that a command prints, run once for each partition and fed one line an element.
  /// `command` is a program on the executor's `PATH` and its arguments; no shell reads it. Any
  /// status but 0 is a `JobError`.
  template <class Line = std::string>  // Which defers the need for `Dataset` until a call.
  [[nodiscard]] Dataset<Line> pipe(this const Dataset<T>& self, std::vector<std::string> command) {
    return Dataset<Line>(
        make_pipe(self.node(), WritePart::bind(WriteLines<T>{}), std::move(command)));
  }
};

}  // namespace hibana::detail
