#pragma once

#include <utility>

#include "hibana/operators/pairs.hpp"
#include "hibana/partitioner.hpp"
#include "hibana/plan/node.hpp"

namespace hibana::detail {

/// Joins by key. Each takes an optional partitioner or count and then the other dataset, as
/// `cogroup` does, and has the same partitioner as that. A key's values may be more than fit in
/// memory. Its pairs come in the left dataset's order, and then in the right one's.
template <class T>
struct Joining {};

template <class K, class V>
struct Joining<std::pair<K, V>> {
  using Pairs = Dataset<std::pair<K, V>>;
  template <class W>
  using Other = Dataset<std::pair<K, W>>;

  /// `{key, {v, w}}` for each two pairs with one key.
  template <class W>
  [[nodiscard]] auto join(this const Pairs& self, const Other<W>& other) {
    return joined<W, false, false>(self.cogroup(other).node(), "join");
  }
  template <class W>
  [[nodiscard]] auto join(this const Pairs& self, const Partitioner<K>& by, const Other<W>& other) {
    return joined<W, false, false>(self.cogroup(by, other).node(), "join");
  }

  /// `w` is a `std::optional`, empty where `other` lacks the key.
  template <class W>
  [[nodiscard]] auto left_outer_join(this const Pairs& self, const Other<W>& other) {
    return joined<W, true, false>(self.cogroup(other).node(), "left_outer_join");
  }
  template <class W>
  [[nodiscard]] auto left_outer_join(this const Pairs& self, const Partitioner<K>& by,
                                     const Other<W>& other) {
    return joined<W, true, false>(self.cogroup(by, other).node(), "left_outer_join");
  }

  /// `v` is a `std::optional`, empty where this dataset lacks the key.
  template <class W>
  [[nodiscard]] auto right_outer_join(this const Pairs& self, const Other<W>& other) {
    return joined<W, false, true>(self.cogroup(other).node(), "right_outer_join");
  }
  template <class W>
  [[nodiscard]] auto right_outer_join(this const Pairs& self, const Partitioner<K>& by,
                                      const Other<W>& other) {
    return joined<W, false, true>(self.cogroup(by, other).node(), "right_outer_join");
  }

  /// Both are optional.
  template <class W>
  [[nodiscard]] auto full_outer_join(this const Pairs& self, const Other<W>& other) {
    return joined<W, true, true>(self.cogroup(other).node(), "full_outer_join");
  }
  template <class W>
  [[nodiscard]] auto full_outer_join(this const Pairs& self, const Partitioner<K>& by,
                                     const Other<W>& other) {
    return joined<W, true, true>(self.cogroup(by, other).node(), "full_outer_join");
  }

  /// The pairs whose keys `other` lacks.
  template <class W>
  [[nodiscard]] Pairs subtract_by_key(this const Pairs& self, const Other<W>& other) {
    return flatten(self.cogroup(other).node(), "subtract_by_key", Unmatched<K, V, W>{});
  }
  template <class W>
  [[nodiscard]] Pairs subtract_by_key(this const Pairs& self, const Partitioner<K>& by,
                                      const Other<W>& other) {
    return flatten(self.cogroup(by, other).node(), "subtract_by_key", Unmatched<K, V, W>{});
  }

 private:
  template <class Flatten>
  static auto flatten(const NodePointer& groups, const char* name, Flatten how) {
    return narrow<typename Flatten::Result>(groups, name, partitioner_of(*groups), how);
  }

  template <class W, bool KeepLeft, bool KeepRight>
  static auto joined(const NodePointer& groups, const char* name) {
    return flatten(groups, name, Join<K, V, W, KeepLeft, KeepRight>{});
  }
};

}  // namespace hibana::detail
