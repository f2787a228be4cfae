#pragma once

#include <cstdint>
#include <limits>
#include <tuple>
#include <vector>

namespace hibana {
namespace detail {

/// A sum of doubles that also keeps what rounding lost (Knuth's two-sum).
struct CompensatedSum {
  double sum = 0;
  double lost = 0;

  void add(double value) {
    const double next = sum + value;
    const double taken = next - sum;
    lost += (sum - (next - taken)) + (value - taken);
    sum = next;
  }

  void merge(const CompensatedSum& other);
  [[nodiscard]] double value() const;
};

}  // namespace detail

/// The moments of some numbers, found in one pass that stays accurate far from 0. A figure that
/// needs more numbers than there are is NaN, and so is every figure once a NaN has been added.
class Statistics {
 public:
  void add(double value);
  void merge(const Statistics& other);

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] double sum() const { return sum_.value(); }
  [[nodiscard]] double mean() const;
  [[nodiscard]] double min() const { return min_; }
  [[nodiscard]] double max() const { return max_; }
  [[nodiscard]] double variance() const;
  [[nodiscard]] double stdev() const;
  /// With `count() - 1` as the divisor.
  [[nodiscard]] double sample_variance() const;
  [[nodiscard]] double sample_stdev() const;

  static auto fields(auto& self) {
    return std::tie(self.count_, self.sum_, self.mean_, self.squares_, self.min_, self.max_);
  }

 private:
  std::int64_t count_ = 0;
  detail::CompensatedSum sum_;
  double mean_ = 0;
  double squares_ = 0;  ///< Of the distances from the mean.
  double min_ = std::numeric_limits<double>::quiet_NaN();
  double max_ = std::numeric_limits<double>::quiet_NaN();
};

/// `counts[i]` numbers are from `edges[i]` to below `edges[i + 1]`. The last bucket also has its
/// upper edge.
struct Histogram {
  std::vector<double> edges;
  std::vector<std::int64_t> counts;
};

}  // namespace hibana
