#pragma once

// Fixed-size summaries of a dataset.

#include <cstdint>
#include <vector>

#include "hibana/plan/node.hpp"
#include "hibana/serial/hash.hpp"
#include "hibana/statistics.hpp"

namespace hibana::detail {

// Each of these runs jobs on a dataset of doubles.
double sum_of_doubles(const NodePointer& numbers);
Statistics statistics_of(const NodePointer& numbers);
Histogram histogram_of(const NodePointer& numbers, int buckets);
Histogram histogram_of(const NodePointer& numbers, std::vector<double> edges);

/// Runs a job on a dataset of hashes.
std::int64_t estimate_distinct(const NodePointer& hashes, double relative_error);

[[noreturn]] void throw_sum_overflow();

/// A sum that may leave its type's range on the way, so that partitions cannot change the outcome.
template <class Integer>
struct WrappingSum {
  Integer low = 0;
  std::int64_t wraps = 0;

  WrappingSum operator+(Integer value) const {
    WrappingSum next = *this;
    if (__builtin_add_overflow(low, value, &next.low)) next.wraps += value > 0 ? 1 : -1;
    return next;
  }

  WrappingSum operator+(const WrappingSum& other) const {
    return WrappingSum{low, wraps + other.wraps} + other.low;
  }
};

/// HyperLogLog: estimates how many different hashes it was given.
struct DistinctSketch {
  /// An empty one, whose estimates have that relative standard error.
  static DistinctSketch with_error(double relative_error);

  void add(std::uint64_t hash);
  [[nodiscard]] std::int64_t estimate() const;

  std::vector<std::uint8_t> ranks;
};

struct AddToSketch {
  static DistinctSketch operator()(DistinctSketch sketch, const auto& value) {
    sketch.add(Hash{}(value));
    return sketch;
  }
};

struct MergeSketches {
  static DistinctSketch operator()(DistinctSketch sketch, const DistinctSketch& other);
};

}  // namespace hibana::detail
