#include "io/parquet/spelling.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <charconv>
#include <chrono>

namespace hibana::detail {
namespace {

/// A number that lacks its last digits gets an exponent, so that it never passes for an integer.
void append_real(std::string& out, auto value) {
  using enum std::chars_format;
  const bool tiny = value != 0 && std::abs(value) < 1e-5;
  std::array<char, 48> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value,
                                          tiny || lacks_last_digits(value) ? scientific : fixed)
                                .ptr);
}

void append_decimal(std::string& out, Wide value, int scale) {
  for (; scale > 0 && value % 10 == 0; --scale) value /= 10;
  const int width = scale + (value < 0 ? 2 : 1);
  fmt::format_to(std::back_inserter(out), "{:0{}}", value, width);
  if (scale > 0) out.insert(out.end() - scale, '.');
}

void append_date(std::string& out, std::int64_t days) {
  constexpr std::int64_t most_days = 10'000'000;  // A year has 16 bits in <chrono>.
  if (days > most_days || days < -most_days) {
    fmt::format_to(std::back_inserter(out), "{} days from 1970", days);
    return;
  }
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  fmt::format_to(std::back_inserter(out), FMT_COMPILE("{:04}-{:02}-{:02}"), int{date.year()},
                 unsigned{date.month()}, unsigned{date.day()});
}

void append_timestamp(std::string& out, std::int64_t ticks, int scale) {
  const std::int64_t a_second = powers_of_ten[static_cast<std::size_t>(scale)];
  const std::int64_t a_day = 86'400 * a_second;
  const bool before_1970 = ticks % a_day < 0;
  append_date(out, (ticks / a_day) - (before_1970 ? 1 : 0));
  ticks = (ticks % a_day) + (before_1970 ? a_day : 0);
  const std::int64_t seconds = ticks / a_second;
  fmt::format_to(std::back_inserter(out), FMT_COMPILE("T{:02}:{:02}:{:02}"), seconds / 3600,
                 seconds / 60 % 60, seconds % 60);
  if (ticks % a_second == 0) return;
  fmt::format_to(std::back_inserter(out), FMT_COMPILE(".{:0{}}"), ticks % a_second, scale);
  out.erase(out.find_last_not_of('0') + 1);
}

void append_uuid(std::string& out, std::string_view bytes) {
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i >= 4 && i <= 10 && i % 2 == 0) out += '-';
    const auto byte = static_cast<unsigned char>(bytes[i]);
    out.append({"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]});
  }
}

}  // namespace

std::string_view spell(const Leaf& leaf, const Chunk& chunk, std::size_t value, std::string& room) {
  room.clear();
  switch (leaf.stored) {
    case Stored::text:
      return chunk.texts[value];
    case Stored::boolean:
      return chunk.integers[value] != 0 ? "true" : "false";
    case Stored::integer:
      return room = fmt::format_int(chunk.integers[value]).c_str();
    case Stored::natural:
      return room = fmt::format_int(static_cast<std::uint64_t>(chunk.integers[value])).c_str();
    case Stored::float32:
      append_real(room, chunk.floats[value]);
      break;
    case Stored::float64:
      append_real(room, chunk.doubles[value]);
      break;
    case Stored::decimal:
      append_decimal(room, chunk.decimals[value], leaf.scale);
      break;
    case Stored::uuid:
      append_uuid(room, chunk.texts[value]);
      break;
    case Stored::date:
      append_date(room, chunk.integers[value]);
      break;
    case Stored::timestamp:
      append_timestamp(room, chunk.integers[value], leaf.scale);
      break;
    case Stored::other:
      break;
  }
  return room;
}

}  // namespace hibana::detail
