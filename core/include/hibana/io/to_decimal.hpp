#pragma once

// Numbers in memory, as the decimals that a file would hold for them.

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

#include "hibana/io/decimal.hpp"

namespace hibana {
namespace detail {

Decimal spelled_decimal(auto number) {
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.begin(), text.end(), number).ptr;
  return parse_decimal({text.data(), end}).value();
}

}  // namespace detail

[[nodiscard]] Decimal to_decimal(std::signed_integral auto number) {
  const bool fits = number < powers_of_ten[18] && number > -powers_of_ten[18];
  return fits ? Decimal{.mantissa = number} : detail::spelled_decimal(number);
}

/// The shortest decimal that reads back as `number`, so that 0.1 and 0.2 add up to 0.3. It must be
/// finite.
template <std::floating_point Real>
[[nodiscard]] Decimal to_decimal(Real number) {
  // The type tells apart all decimals of `digits10` digits, so one that gives `number` back is it.
  constexpr auto limit = static_cast<Real>(powers_of_ten[std::numeric_limits<Real>::digits10]);
  for (std::int32_t scale = 0; scale <= 4; ++scale) {
    const auto power = static_cast<Real>(powers_of_ten[static_cast<std::size_t>(scale)]);
    const Real scaled = number * power;
    if (!(std::abs(scaled) < limit)) break;
    const auto mantissa = static_cast<std::int64_t>(scaled + std::copysign(Real{0.5}, scaled));
    if (static_cast<Real>(mantissa) / power == number) return {mantissa, scale};
  }
  return detail::spelled_decimal(number);
}

}  // namespace hibana
