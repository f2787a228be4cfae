#pragma once

// Operators that read several partitions or several datasets.

#include <cstdint>
#include <utility>
#include <vector>

#include "hibana/broadcast.hpp"
#include "hibana/operators/partitions.hpp"

namespace hibana::detail {

/// The partitions of all parents in turn. With a partitioner that they share, partition `i` is
/// instead the partitions `i` of them all.
NodePointer concatenate(const std::vector<NodePointer>& parents, Parcel partitioner);
NodePointer coalesce(const NodePointer& parent, int partitions);
/// A node with a partition for each pair of its parents'.
NodePointer make_product(const NodePointer& left, const NodePointer& right, Stream compute);
/// A node whose partition `i` reads partition `i` of each parent. Their counts must be equal.
NodePointer make_zipped(const char* name, const std::vector<NodePointer>& parents, Stream compute);
[[noreturn]] void throw_unequal_lengths(int partition, std::size_t left, std::size_t right);

template <class T>
Dataset<T> union_of(const std::vector<Dataset<T>>& datasets) {
  std::vector<NodePointer> parents;
  Parcel shared = partitioner_of(*datasets.front().node());
  for (const Dataset<T>& dataset : datasets) {
    parents.push_back(dataset.node());
    if constexpr (is_instance<T, std::pair>) {
      if (shared && dataset.partitioner() != datasets.front().partitioner()) shared = {};
    }
  }
  return Dataset<T>(concatenate(parents, std::move(shared)));
}

template <class T, class U>
struct Cartesian {
  using Pair = std::pair<T, U>;

  static void operator()(Task& task, Sink sink) {
    const Sequence<U> rights = read_paged<U>(task, 1);
    if (rights.empty()) return;
    transform_stream<T, Pair>(task, sink, [&](Output<Pair>& output, const T& left) {
      for (const U& right : rights) output.push(Pair(left, right));
    });
  }
};

template <class T, class U>
struct Zip {
  using Pair = std::pair<T, U>;

  static void operator()(Task& task, Sink sink) {
    const Sequence<U> rights = read_paged<U>(task, 1);
    auto right = rights.begin();
    std::size_t lefts = 0;
    transform_stream<T, Pair>(task, sink, [&]<class V>(Output<Pair>& output, V&& left) {
      if (++lefts > rights.size()) return;
      output.push(Pair(std::forward<V>(left), *right));
      ++right;
    });
    if (lefts != rights.size()) throw_unequal_lengths(task.partition(), lefts, rights.size());
  }
};

template <class T>
struct Number {
  using Pair = std::pair<T, std::int64_t>;

  /// By position in the dataset.
  static void operator()(Task& task, Sink sink,
                         const Broadcast<std::vector<std::int64_t>>& starts) {
    count_off(task, sink, (*starts)[task.partition()], 1);
  }

  /// With numbers that no other partition uses.
  static void operator()(Task& task, Sink sink) {
    count_off(task, sink, task.partition(), task.partitions());
  }

  static void count_off(Task& task, Sink sink, std::int64_t next, int step) {
    transform_stream<T, Pair>(task, sink, [&]<class V>(Output<Pair>& output, V&& value) {
      output.push(Pair(std::forward<V>(value), next));
      next += step;
    });
  }
};

/// How often an element occurs in each of two datasets.
struct Occurrences {
  std::int64_t left = 0;
  std::int64_t right = 0;

  Occurrences operator+(const Occurrences& other) const {
    return {left + other.left, right + other.right};
  }
};

/// Emits each element `copies(occurrences)` times.
template <class T>
struct RepeatCounted {
  static void operator()(Task& task, Sink sink, const auto& copies) {
    using Counted = std::pair<T, Occurrences>;
    transform_stream<Counted, T>(task, sink, [&](Output<T>& output, const Counted& counted) {
      for (std::int64_t n = copies(counted.second); n > 0; --n) output.push(counted.first);
    });
  }
};

}  // namespace hibana::detail
