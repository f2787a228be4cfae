#pragma once

#include <bit>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace hibana {

/// The room that `write_digits` needs, whatever the number.
inline constexpr std::size_t digits_room = 20;

/// As `std::to_chars`, and several times as fast below 10^8, where it needs no loop: the number is
/// split into halves, quarters and then digits, side by side in one 64-bit word.
template <std::integral Integer>
char* write_digits(char* out, Integer number) {
  static_assert(std::endian::native == std::endian::little);
  if (number <= 0 || std::cmp_greater_equal(number, 100'000'000)) {
    return std::to_chars(out, out + digits_room, number).ptr;
  }
  const auto value = static_cast<std::uint32_t>(number);
  const std::uint64_t fours = (value / 10'000) | (std::uint64_t{value % 10'000} << 32);
  const std::uint64_t hundreds = ((fours * 10'486) >> 20) & 0x0000'007F'0000'007F;
  const std::uint64_t twos = hundreds | ((fours - (hundreds * 100)) << 16);
  const std::uint64_t tens = ((twos * 103) >> 10) & 0x000F'000F'000F'000F;
  const std::uint64_t digits = tens | ((twos - (tens * 10)) << 8);
  const int leading_zeros = std::countr_zero(digits) / 8;
  const std::uint64_t text = (digits | 0x3030'3030'3030'3030) >> (8 * leading_zeros);
  std::memcpy(out, &text, sizeof text);
  return out + (8 - leading_zeros);
}

/// The room that `write_real` needs, which is also enough for `write_digits`.
inline constexpr std::size_t longest_number = 32;

/// The shortest text that reads back as a finite value.
template <std::floating_point Real>
char* write_real(char* out, Real value) {
  // Left to choose, to_chars writes 100000 as 1e+05.
  const Real size = value < 0 ? -value : value;
  const bool ordinary = size == 0 || (size >= Real(1e-4) && size < Real(1e16));
  const auto style = ordinary ? std::chars_format::fixed : std::chars_format::scientific;
  return std::to_chars(out, out + longest_number, value, style).ptr;
}

}  // namespace hibana
