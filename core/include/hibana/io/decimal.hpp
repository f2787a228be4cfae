#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hibana {

/// Every power of ten that fits 64 signed bits.
inline constexpr auto powers_of_ten = [] {
  std::array<std::int64_t, 19> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) {
    powers[i] = powers[i - 1] * 10;
  }
  return powers;
}();

/// A number as it was written: `mantissa` / 10^`scale`.
struct Decimal {
  std::int64_t mantissa = 0;
  std::int32_t scale = 0;
  /// Whether digits past the eighteenth were dropped.
  bool rounded = false;

  /// The nearest double.
  [[nodiscard]] double to_double() const {
    // Both operands are exact here, so the quotient is correctly rounded.
    constexpr std::int64_t exact = std::int64_t{1} << 53;
    const auto index = static_cast<std::size_t>(scale);
    if (mantissa < exact && mantissa > -exact && index < powers_of_ten.size()) {
      return static_cast<double>(mantissa) / static_cast<double>(powers_of_ten[index]);
    }
    return to_double_through_text();
  }

  /// The same value with no trailing zeros after the point.
  [[nodiscard]] Decimal trimmed() const {
    Decimal value = *this;
    while (value.scale > 0 && value.mantissa % 10 == 0) {
      value.mantissa /= 10;
      --value.scale;
    }
    return value;
  }

  /// Exact, with no exponent and no trailing zeros after the point: `0.3`, `495306`.
  [[nodiscard]] std::string str() const;

 private:
  [[nodiscard]] double to_double_through_text() const;
};

/// Reads `12`, `-0.5`, `.5` or `1.5e3`. `nan` and `inf` are not numbers.
[[nodiscard]] std::optional<Decimal> parse_decimal(std::string_view text);

}  // namespace hibana
