#pragma once

// Operators on pairs, and on the groups that `cogroup` makes of two datasets.

#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "hibana/operators/narrow.hpp"
#include "hibana/operators/order.hpp"
#include "hibana/sequence.hpp"

namespace hibana::detail {

template <class K, class V, class U>
struct MapValues {
  using Result = std::pair<K, U>;

  static void operator()(Task& task, Sink sink, const auto& f, const auto&... args) {
    transform_stream<std::pair<K, V>, Result>(
        task, sink, [&]<class P>(Output<Result>& output, P&& pair) {
          output.push(Result(std::forward_like<P>(pair.first),
                             f(std::forward_like<P>(pair.second), args...)));
        });
  }
};

template <class K, class V, class U>
struct FlatMapValues {
  using Result = std::pair<K, U>;

  static void operator()(Task& task, Sink sink, const auto& f, const auto&... args) {
    transform_stream<std::pair<K, V>, Result>(
        task, sink, [&]<class P>(Output<Result>& output, P&& pair) {
          for (auto&& value : f(std::forward_like<P>(pair.second), args...)) {
            output.push(Result(pair.first, std::forward<decltype(value)>(value)));
          }
        });
  }
};

/// Reads nothing outside the partitions from `first` to `last`.
template <class K, class V>
struct FilterByRange {
  using Pair = std::pair<K, V>;

  static void operator()(Task& task, Sink sink, const K& lowest, const K& highest, int first,
                         int last) {
    if (task.partition() < first || task.partition() > last) return;
    Filter<Pair>{}(task, sink, [&](const Pair& pair) {
      return !KeyOrder{}(pair.first, lowest) && !KeyOrder{}(highest, pair.first);
    });
  }
};

template <std::size_t Index>
struct PairField {
  template <class P>
  static auto operator()(P&& pair) {
    return std::get<Index>(std::forward<P>(pair));
  }
};

/// Makes a key's first total, from a copy of the zero.
template <class U, class Add>
struct StartFromZero {
  U zero;
  Add add;

  template <class V>
  U operator()(V&& value, const auto&... args) const {
    return add(U(zero), std::forward<V>(value), args...);
  }
};

template <class K, class V, class W>
using TwoGroups = std::pair<K, std::tuple<Sequence<V>, Sequence<W>>>;

template <bool Optional, class T>
using OptionalIf = std::conditional_t<Optional, std::optional<T>, T>;

/// Pairs each of a key's left values with each of its right ones. A side that is kept also has its
/// unmatched values, paired with nothing.
template <class K, class V, class W, bool KeepLeft, bool KeepRight>
struct Join {
  using Values = std::pair<OptionalIf<KeepRight, V>, OptionalIf<KeepLeft, W>>;
  using Result = std::pair<K, Values>;

  static void operator()(Task& task, Sink sink) {
    transform_stream<TwoGroups<K, V, W>, Result>(task, sink, &join_group);
  }

  static void join_group(Output<Result>& output, const TwoGroups<K, V, W>& group) {
    const auto& [lefts, rights] = group.second;
    const auto push = [&](auto left, auto right) {
      output.push(Result(group.first, Values(std::move(left), std::move(right))));
    };
    if (lefts.empty()) {
      if constexpr (KeepRight) {
        for (const W& right : rights) push(std::optional<V>(), present<KeepLeft>(right));
      }
    } else if (rights.empty()) {
      if constexpr (KeepLeft) {
        for (const V& left : lefts) push(present<KeepRight>(left), std::optional<W>());
      }
    } else {
      for (const V& left : lefts) {
        for (const W& right : rights) push(present<KeepRight>(left), present<KeepLeft>(right));
      }
    }
  }

  /// Built in place, since the value may be an optional itself.
  template <bool Optional, class T>
  static OptionalIf<Optional, T> present(const T& value) {
    if constexpr (Optional) {
      return std::optional<T>(std::in_place, value);
    } else {
      return value;
    }
  }
};

template <class K, class V, class W>
struct Unmatched {
  using Result = std::pair<K, V>;

  static void operator()(Task& task, Sink sink) {
    using Group = TwoGroups<K, V, W>;
    transform_stream<Group, Result>(task, sink, [](Output<Result>& output, const Group& group) {
      const auto& [lefts, rights] = group.second;
      if (!rights.empty()) return;
      for (const V& left : lefts) output.push(Result(group.first, left));
    });
  }
};

}  // namespace hibana::detail
