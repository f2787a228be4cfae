#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "hibana/ml/split.hpp"

namespace hibana::ml::detail {

/// A number, or the seconds since 1970, times 10^15. A double would tie times in nanoseconds.
using Moment = __int128;

/// A set of `DateOrder`s.
using Orders = std::uint8_t;
inline constexpr Orders all_orders = 0b111;
[[nodiscard]] constexpr Orders only(DateOrder order) {
  return static_cast<Orders>(1U << std::to_underlying(order));
}

/// What one time cannot say for itself, and the other times of its table show.
struct TimeStyle {
  enum class Kind : std::uint8_t {
    counts,  ///< Numbers of no known unit, with which no date compares.
    epochs,  ///< Numbers since 1970.
    dates,
  };
  Kind kind = Kind::dates;
  /// For epochs whose own size does not tell.
  std::int64_t ticks_a_second = 1;
  /// Those that the dates leave open.
  Orders orders = all_orders;
  bool in_america = false;
  /// A zone of unknown offset that every time is in, so that its offset does not matter.
  std::string sole_zone = {};
};

[[nodiscard]] std::optional<Moment> parse_number(std::string_view text);

/// The unit, from seconds to nanoseconds, in which a number lies between the years 1980 and 2100.
[[nodiscard]] std::optional<std::int64_t> ticks_a_second(Moment number);

/// Fails with the cause and the cure. With no zone, a date is in UTC.
[[nodiscard]] std::expected<Moment, std::string> parse_moment(std::string_view text,
                                                              const TimeStyle& style);

}  // namespace hibana::ml::detail
