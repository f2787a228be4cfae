#pragma once

#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "hibana/operators/narrow.hpp"
#include "hibana/operators/summaries.hpp"

namespace hibana::detail {

/// Actions on a dataset of numbers.
template <class T>
struct Measuring {};

template <class T>
  requires std::is_arithmetic_v<T>
struct Measuring<T> {
  /// Of integers, an exact `std::int64_t` (unsigned if they are 64-bit unsigned) or a `JobError`.
  /// Otherwise a `double`, with rounding errors made up for.
  [[nodiscard]] auto sum(this const Dataset<T>& self) {
    if constexpr (std::is_floating_point_v<T>) {
      return sum_of_doubles(doubles(self));
    } else {
      using Integer = decltype(T{} + std::int64_t{});
      const auto total = self.aggregate(WrappingSum<Integer>{}, std::plus{}, std::plus{});
      if (total.wraps != 0) throw_sum_overflow();
      return total.low;
    }
  }

  /// The count, sum, extremes and moments, in one job.
  [[nodiscard]] Statistics stats(this const Dataset<T>& self) {
    return statistics_of(doubles(self));
  }

  [[nodiscard]] double mean(this const Dataset<T>& self) { return self.stats().mean(); }
  [[nodiscard]] double variance(this const Dataset<T>& self) { return self.stats().variance(); }
  [[nodiscard]] double stdev(this const Dataset<T>& self) { return self.stats().stdev(); }
  [[nodiscard]] double sample_variance(this const Dataset<T>& self) {
    return self.stats().sample_variance();
  }
  [[nodiscard]] double sample_stdev(this const Dataset<T>& self) {
    return self.stats().sample_stdev();
  }

  /// Equal buckets from the least number to the greatest, or one bucket if those are equal. NaN is
  /// left out. An infinity, or no number at all, is a `JobError`.
  [[nodiscard]] Histogram histogram(this const Dataset<T>& self, int buckets) {
    return histogram_of(doubles(self), buckets);
  }

  /// The buckets between rising edges, which may be infinite. NaN and numbers outside are left out.
  [[nodiscard]] Histogram histogram(this const Dataset<T>& self, std::vector<double> edges) {
    return histogram_of(doubles(self), std::move(edges));
  }

 private:
  static NodePointer doubles(const Dataset<T>& numbers) {
    if constexpr (std::is_same_v<T, double>) {
      return numbers.node();
    } else {
      return numbers.map([](T number) { return static_cast<double>(number); }).node();
    }
  }
};

}  // namespace hibana::detail
