#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace hibana::ml::detail {

/// A sum in fixed point, so that it does not depend on the order of its terms or on how they were
/// shared among threads and partitions. Each term is cut to 32 binary places. A term that is not
/// finite, or is past 10^15, makes the sum NaN.
struct ExactSum {
  std::uint64_t whole = 0;  // Two's complement.
  std::int64_t fraction = 0;
  std::uint64_t bad_terms = 0;

  static constexpr double unit = 0x1p32;

  ExactSum& operator+=(double term) {
    if (std::abs(term) < 1e15) [[likely]] {
      const auto integer = static_cast<std::int64_t>(term);
      whole += static_cast<std::uint64_t>(integer);
      fraction += static_cast<std::int64_t>((term - static_cast<double>(integer)) * unit);
    } else {
      ++bad_terms;
    }
    return *this;
  }

  ExactSum& operator+=(const ExactSum& other) {
    whole += other.whole;
    fraction += other.fraction;
    bad_terms += other.bad_terms;
    return *this;
  }

  [[nodiscard]] double value() const {
    if (bad_terms > 0) return std::numeric_limits<double>::quiet_NaN();
    return static_cast<double>(static_cast<std::int64_t>(whole)) +
           (static_cast<double>(fraction) / unit);
  }
};

/// Several such sums, added element by element.
struct ExactSums {
  std::vector<ExactSum> sums;

  static ExactSums zeros(std::size_t count) { return {std::vector<ExactSum>(count)}; }

  ExactSum& operator[](std::size_t index) { return sums[index]; }
  [[nodiscard]] double value(std::size_t index) const { return sums[index].value(); }

  ExactSums& operator+=(const ExactSums& other) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += other.sums[i];
    return *this;
  }
};

}  // namespace hibana::ml::detail
