#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "hibana/key_map.hpp"
#include "hibana/operators/actions.hpp"
#include "hibana/operators/narrow.hpp"
#include "hibana/operators/pairs.hpp"
#include "hibana/operators/partitions.hpp"
#include "hibana/operators/sampling.hpp"
#include "hibana/operators/summaries.hpp"
#include "hibana/partitioner.hpp"

namespace hibana::detail {

/// Transformations of pairs. All but `keys` and `values` keep the partitioner, or shuffle to one.
template <class T>
struct Keyed {};

template <class K, class V>
struct Keyed<std::pair<K, V>> {
  using Pair = std::pair<K, V>;
  using Pairs = Dataset<Pair>;

  [[nodiscard]] Dataset<K> keys(this const Pairs& self) {
    return narrow<K>(self.node(), "keys", {}, Map<Pair, K>{}, PairField<0>{});
  }

  [[nodiscard]] Dataset<V> values(this const Pairs& self) {
    return narrow<V>(self.node(), "values", {}, Map<Pair, V>{}, PairField<1>{});
  }

  /// Each key with `f(value, args...)`.
  template <class F, class... Args>
  [[nodiscard]] auto map_values(this const Pairs& self, F f, Args... args) {
    using U = ResultOf<F, V, Args...>;
    return keyed<U>(self, "map_values", MapValues<K, V, U>{}, f, std::move(args)...);
  }

  /// Each key with each element of the range `f(value, args...)`.
  template <class F, class... Args>
  [[nodiscard]] auto flat_map_values(this const Pairs& self, F f, Args... args) {
    using U = ElementOf<ResultOf<F, V, Args...>>;
    return keyed<U>(self, "flat_map_values", FlatMapValues<K, V, U>{}, f, std::move(args)...);
  }

  /// The pairs with keys from `lowest` to `highest`, both included, in the order that sorts use.
  /// After `sort_by_key` it reads only the partitions that can hold them.
  [[nodiscard]] Pairs filter_by_range(this const Pairs& self, K lowest, K highest) {
    std::pair<int, int> span{0, self.partitions() - 1};
    if (const auto by = self.partitioner(); by && by->by_range()) {
      span = std::minmax({(*by)(lowest), (*by)(highest)});
    }
    return keyed<V>(self, "filter_by_range", FilterByRange<K, V>{}, std::move(lowest),
                    std::move(highest), span.first, span.second);
  }

  /// `aggregate` for each key. Any number of copies of `zero` may be merged in, so it must change
  /// nothing.
  template <class U, class Add, class Merge, class... Args>
    requires Takes<Add, U, V, const Args&...>
  [[nodiscard]] auto aggregate_by_key(this const Pairs& self, U zero, Add add, Merge merge,
                                      Args... args) {
    return self.combine_by_key(StartFromZero<U, Add>{std::move(zero), add}, add, merge,
                               std::move(args)...);
  }

  template <class U, class Add, class Merge, class... Args>
    requires Takes<Add, U, V, const Args&...>
  [[nodiscard]] auto aggregate_by_key(this const Pairs& self, const Partitioner<K>& by, U zero,
                                      Add add, Merge merge, Args... args) {
    return self.combine_by_key(by, StartFromZero<U, Add>{std::move(zero), add}, add, merge,
                               std::move(args)...);
  }

  /// `aggregate_by_key` with one function for both.
  template <class F, class... Args>
    requires Takes<F, V, V, const Args&...>
  [[nodiscard]] Pairs fold_by_key(this const Pairs& self, V zero, F combine, Args... args) {
    return self.aggregate_by_key(std::move(zero), combine, combine, std::move(args)...);
  }

  template <class F, class... Args>
    requires Takes<F, V, V, const Args&...>
  [[nodiscard]] Pairs fold_by_key(this const Pairs& self, const Partitioner<K>& by, V zero,
                                  F combine, Args... args) {
    return self.aggregate_by_key(by, std::move(zero), combine, combine, std::move(args)...);
  }

  /// `count_approx_distinct` of each key's values.
  [[nodiscard]] Dataset<std::pair<K, std::int64_t>> count_approx_distinct_by_key(
      this const Pairs& self, double relative_error = 0.05) {
    return self
        .aggregate_by_key(DistinctSketch::with_error(relative_error), AddToSketch{},
                          MergeSketches{})
        .map_values([](const DistinctSketch& sketch) { return sketch.estimate(); });
  }

  /// `sample` with a fraction for each key. A key that has none is an `InputError`.
  [[nodiscard]] Pairs sample_by_key(this const Pairs& self, KeyMap<K, double> fractions,
                                    SampleOptions options = {}) {
    return keyed<V>(self, "sample_by_key", SampleByKey<Pair>{},
                    checked(std::move(fractions), options), options);
  }

  /// Likewise, with exactly that fraction of each key's pairs, rounded up. It shuffles.
  [[nodiscard]] Pairs sample_by_key_exact(this const Pairs& self, KeyMap<K, double> fractions,
                                          SampleOptions options = {}) {
    return keyed<V>(self.group_by_key(), "sample_by_key_exact",
                    SampleGroups<std::pair<K, Sequence<V>>, Pair>{},
                    checked(std::move(fractions), options), options);
  }

  // Actions

  /// The values of one key, in order. With a partitioner it reads only that key's partition.
  [[nodiscard]] std::vector<V> lookup(this const Pairs& self, const K& key) {
    const auto has_key = [](const Pair& pair, const K& wanted) {
      return same_key(pair.first, wanted);
    };
    const Dataset<V> found = self.filter(has_key, key).values();
    const auto partitioner = self.partitioner();
    if (!partitioner) return gather_elements<V>(found.node(), "lookup");
    return gather_partition<V>(make_gatherer<V>(found.node(), "lookup"), (*partitioner)(key));
  }

  /// Each key with its last value.
  [[nodiscard]] KeyMap<K, V> collect_as_map(this const Pairs& self) {
    KeyMap<K, V> map;
    for (auto& [key, value] : gather_elements<Pair>(self.node(), "collect_as_map")) {
      map.insert_or_assign(std::move(key), std::move(value));
    }
    return map;
  }

  [[nodiscard]] KeyMap<K, std::int64_t> count_by_key(this const Pairs& self) {
    return self.keys().count_by_value();
  }

  /// `reduce_by_key`, brought to the driver.
  template <class F, class... Args>
  [[nodiscard]] KeyMap<K, V> reduce_by_key_locally(this const Pairs& self, F combine,
                                                   Args... args) {
    return self.reduce_by_key(combine, std::move(args)...).collect_as_map();
  }

 private:
  template <class U>
  static Dataset<std::pair<K, U>> keyed(const auto& parent, const char* name, auto... parts) {
    return narrow<std::pair<K, U>>(parent.node(), name, partitioner_of(*parent.node()),
                                   std::move(parts)...);
  }

  static auto checked(KeyMap<K, double> fractions, const SampleOptions& options) {
    for (const auto& [key, fraction] : fractions) check_fraction(fraction, options);
    return detail::broadcast_of(std::move(fractions));
  }
};

}  // namespace hibana::detail
