#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace hibana::graph::detail {

/// A double from 0 up with an exponent of 64 bits. A grid of 520 by 520 has more routes between
/// its corners than a double can count.
class WideReal {
 public:
  WideReal() = default;
  explicit WideReal(double value, std::int64_t exponent = 0) {
    int own = 0;
    fraction_ = std::frexp(value, &own);
    if (value != 0) exponent_ = exponent + own;
  }

  explicit operator double() const { return in_units_of(0); }

  void operator+=(const WideReal& other) {
    const std::int64_t exponent = std::max(exponent_, other.exponent_);
    *this = WideReal(in_units_of(exponent) + other.in_units_of(exponent), exponent);
  }
  WideReal operator*(const WideReal& other) const {
    return WideReal(fraction_ * other.fraction_, exponent_ + other.exponent_);
  }
  WideReal operator/(const WideReal& other) const {
    return WideReal(fraction_ / other.fraction_, exponent_ - other.exponent_);
  }

 private:
  [[nodiscard]] double in_units_of(std::int64_t exponent) const {
    return std::ldexp(
        fraction_, static_cast<int>(std::clamp<std::int64_t>(exponent_ - exponent, -2000, 2000)));
  }

  double fraction_ = 0;
  std::int64_t exponent_ = -(std::int64_t{1} << 60);
};

}  // namespace hibana::graph::detail
