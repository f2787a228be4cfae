#pragma once

#include <concepts>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "hibana/operators/by_key.hpp"
#include "hibana/operators/narrow.hpp"
#include "hibana/operators/ranges.hpp"
#include "hibana/operators/shuffle.hpp"
#include "hibana/operators/sorter.hpp"

namespace hibana {

struct SortOptions {
  bool descending = false;
  int partitions = 0;  ///< 0 is as many as now.
};

namespace detail {

/// Transformations that move elements between partitions. Later jobs reuse what they moved.
template <class T>
struct Shuffling {
  /// The same elements, dealt evenly into `partitions`.
  [[nodiscard]] Dataset<T> repartition(this const Dataset<T>& self, int partitions) {
    check_partition_count(partitions);
    return Dataset<T>(shuffle<T>(self.node(), "repartition", partitions,
                                 Produce::bind(SplitEvenly<T>{}, partitions)));
  }

  /// The elements in the order of `key(element, args...)`, as by `sort_by_key`.
  template <class F, class... Args>
  [[nodiscard]] Dataset<T> sort_by(this const Dataset<T>& self, F key, SortOptions options = {},
                                   Args... args) {
    return self.key_by(key, std::move(args)...).sort_by_key(options).values();
  }
};

template <class T>
struct ShufflingByKey {};

/// The same for pairs, by key. A leading `Partitioner`, or a count, says where keys go; without one
/// they stay by the dataset's own, or else go by hash into as many partitions as now. Where the
/// pairs already lie so, nothing is shuffled. A key's values keep the dataset's order.
template <class K, class V>
struct ShufflingByKey<std::pair<K, V>> {
  using Pairs = Dataset<std::pair<K, V>>;

  [[nodiscard]] std::optional<Partitioner<K>> partitioner(this const Pairs& self) {
    const Parcel& present = partitioner_of(*self.node());
    if (!present) return std::nullopt;
    return *present.share<Partitioner<K>>();
  }

  [[nodiscard]] Pairs partition_by(this const Pairs& self, const Partitioner<K>& by) {
    return Pairs(partition_pairs<K, V>(self.node(), "partition_by", by));
  }

  /// A state for each key. In each partition, `create(value, args...)` makes it of the first value
  /// and `add(state, value, args...)` of each later one; `merge(a, b, args...)` joins partitions'.
  template <class Create, class Add, class Merge, class... Args>
  [[nodiscard]] auto combine_by_key(this const Pairs& self, const Partitioner<K>& by, Create create,
                                    Add add, Merge merge, Args... args) {
    return combine_pairs(self.node(), "combine_by_key", by, create, add, merge, args...);
  }
  template <class Create, class... Rest>
    requires(!std::convertible_to<Create, Partitioner<K>>)
  [[nodiscard]] auto combine_by_key(this const Pairs& self, Create create, Rest... rest) {
    return self.combine_by_key(default_partitioner<K>({self.node()}), create, std::move(rest)...);
  }

  /// One pair for each key, its values joined by the associative `combine(a, b, args...)`.
  template <class F, class... Args>
  [[nodiscard]] Pairs reduce_by_key(this const Pairs& self, const Partitioner<K>& by, F combine,
                                    Args... args) {
    return combine_pairs(self.node(), "reduce_by_key", by, FirstAsItIs{}, combine, combine,
                         args...);
  }
  template <class F, class... Args>
    requires(!std::convertible_to<F, Partitioner<K>>)
  [[nodiscard]] Pairs reduce_by_key(this const Pairs& self, F combine, Args... args) {
    return self.reduce_by_key(default_partitioner<K>({self.node()}), combine, std::move(args)...);
  }

  /// Each key with a `Sequence` of its values.
  [[nodiscard]] auto group_by_key(this const Pairs& self, const Partitioner<K>& by) {
    return narrow<std::pair<K, Sequence<V>>>(partition_pairs<K, V>(self.node(), "group_by_key", by),
                                             "group", Parcel::of(by), Group<K, V>{});
  }
  [[nodiscard]] auto group_by_key(this const Pairs& self) {
    return self.group_by_key(default_partitioner<K>({self.node()}));
  }

  /// Each key of any of the datasets, with a tuple of a `Sequence` of its values in each.
  template <class... W>
  [[nodiscard]] auto cogroup(this const Pairs& self, const Partitioner<K>& by,
                             const Dataset<std::pair<K, W>>&... others) {
    const std::vector<bool> computed{lies_by(self.node(), by), lies_by(others.node(), by)...};
    return Dataset<std::pair<K, std::tuple<Sequence<V>, Sequence<W>...>>>(make_node(
        self.context(), "group", by.partitions(), Stream::bind(Cogroup<K, V, W...>{}, computed),
        {partition_pairs<K, V>(self.node(), "cogroup", by),
         partition_pairs<K, W>(others.node(), "cogroup", by)...},
        Parcel::of(by)));
  }
  template <class... W>
  [[nodiscard]] auto cogroup(this const Pairs& self, const Dataset<std::pair<K, W>>&... others) {
    return self.cogroup(default_partitioner<K>({self.node(), others.node()...}), others...);
  }

  /// The pairs in order of key, and in the dataset's order where keys are equal. This runs a job
  /// at once, to sample the keys.
  [[nodiscard]] Pairs sort_by_key(this const Pairs& self, SortOptions options = {}) {
    const KeyOrder order{options.descending};
    const int partitions = options.partitions != 0 ? options.partitions : self.partitions();
    return sort_pairs(self.node(), "sort_by_key",
                      range_partitioner<K, V>(self.node(), partitions, order), order);
  }

  [[nodiscard]] Pairs repartition_and_sort_within_partitions(this const Pairs& self,
                                                             const Partitioner<K>& by) {
    return sort_pairs(self.node(), "repartition_and_sort_within_partitions", by, {});
  }

 private:
  template <class Create, class Add, class Merge, class... Args>
  static auto combine_pairs(const NodePointer& pairs, const char* name, const Partitioner<K>& by,
                            Create create, Add add, Merge merge, const Args&... args) {
    using State = ResultOf<Create, V, Args...>;
    using Entry = std::pair<K, State>;
    const bool in_place = lies_by(pairs, by);
    auto combined =
        narrow<Entry>(pairs, in_place ? name : "combine", in_place ? Parcel::of(by) : Parcel(),
                      Combine<K, V, State>{}, create, add, args...);
    if (in_place) return combined;
    return narrow<Entry>(partition_pairs<K, State>(combined.node(), name, by), "merge",
                         Parcel::of(by), Combine<K, State, State>{}, FirstAsItIs{}, merge, args...);
  }

  static Pairs sort_pairs(const NodePointer& pairs, const char* name, const Partitioner<K>& by,
                          KeyOrder order) {
    return narrow<std::pair<K, V>>(partition_pairs<K, V>(pairs, name, by), "sort", Parcel::of(by),
                                   SortPartition<K, V>{}, order);
  }
};

}  // namespace detail
}  // namespace hibana
