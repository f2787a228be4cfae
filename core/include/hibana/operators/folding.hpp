#pragma once

// Operators that boil a partition down to one element, or none, for an action to finish.

#include <cstdint>
#include <optional>
#include <utility>

#include "hibana/operators/actions.hpp"
#include "hibana/partitioner.hpp"
#include "hibana/plan/output.hpp"

namespace hibana::detail {

/// Calls `add` with each element, and counts what `total` grows to in the executor's budget.
template <class T, class U, class Add>
void accumulate(Task& task, const U& total, Claim& claim, Add add) {
  std::size_t seen = 0;
  std::size_t weigh_at = 0;  // Weighing walks the total, so it gets rarer as that may grow.
  task.read(0, [&](const Batch& batch) {
    for_each_in<T>(batch, add);
    if ((seen += batch.size) < weigh_at) return;
    claim.cover(detail::heap_bytes(total));
    weigh_at = seen + seen / 4;
  });
}

template <class T>
void emit(Sink sink, T value) {
  Slot<T> slot(std::move(value));
  sink({.data = &slot, .size = 1, .owner = nullptr});
}

template <class T, class U>
struct FoldPartition {
  static void operator()(Task& task, Sink sink, const U& zero, const auto& add,
                         const auto&... args) {
    U total = zero;
    Claim claim(task);
    detail::accumulate<T>(task, total, claim, [&]<class V>(V&& value) {
      total = U(add(std::move(total), std::forward<V>(value), args...));
    });
    emit<U>(sink, std::move(total));
  }
};

template <class T>
struct ReducePartition {
  static void operator()(Task& task, Sink sink, const auto& combine, const auto&... args) {
    std::optional<T> total;
    Claim claim(task);
    detail::accumulate<T>(task, total, claim, [&]<class V>(V&& value) {
      if (total) {
        *total = T(combine(std::move(*total), std::forward<V>(value), args...));
      } else {
        total.emplace(std::forward<V>(value));
      }
    });
    if (total) emit<T>(sink, std::move(*total));
  }
};

/// How many partitions meet in each branch of a tree of that depth.
int tree_fan_in(int partitions, int depth);
/// Puts key `i` in partition `i`.
Partitioner<int> by_index(int partitions);

/// Keys each element by the branch of its partition.
template <class T>
struct ToBranch {
  using Pair = std::pair<int, T>;

  static void operator()(Task& task, Sink sink, int fan_in) {
    transform_stream<T, Pair>(task, sink, [&]<class V>(Output<Pair>& output, V&& value) {
      output.push(Pair(task.partition() / fan_in, std::forward<V>(value)));
    });
  }
};

/// Merges neighbouring partitions in shuffles, for as long as one more saves the driver work.
template <class T>
Dataset<T> merge_in_tree(Dataset<T> totals, int depth, const auto& merge, const auto&... args) {
  const int fan_in = tree_fan_in(totals.partitions(), depth);
  while (true) {
    const int branches = (totals.partitions() + fan_in - 1) / fan_in;
    if (totals.partitions() <= fan_in + branches) return totals;
    totals = narrow<std::pair<int, T>>(totals.node(), "branch", {}, ToBranch<T>{}, fan_in)
                 .reduce_by_key(by_index(branches), merge, args...)
                 .values();
  }
}

}  // namespace hibana::detail
