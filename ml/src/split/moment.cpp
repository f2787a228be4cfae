#include "split/moment.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "hibana/io/decimal.hpp"
#include "split/written_date.hpp"
#include "split/zones.hpp"

namespace hibana::ml::detail {
namespace {

namespace chrono = std::chrono;
using Parsed = std::expected<Moment, std::string>;

constexpr int places = 15;
constexpr Moment one = powers_of_ten[places];

std::unexpected<std::string> refuse(std::string_view text, const std::string& reason) {
  return std::unexpected(excerpt(text) + ' ' + reason);
}

std::optional<Moment> parse_with_point(std::string_view text) {
  const auto number = parse_decimal(text);
  if (!number || !(std::abs(number->to_double()) < 1e23)) return std::nullopt;
  Moment digits = number->mantissa;
  int scale = number->scale;
  if (number->rounded && text.find_first_of("eE") == text.npos) {
    digits = scale = 0;
    for (bool past_point = false; const char c : text) {
      past_point |= c == '.';
      if (c < '0' || scale == places) continue;
      digits = (digits * 10) + (text[0] == '-' ? '0' - c : c - '0');
      scale += past_point ? 1 : 0;
    }
  }
  for (; digits != 0 && scale < 0; ++scale) digits *= 10;
  for (; digits != 0 && scale > places; --scale) digits /= 10;
  return digits == 0 ? 0 : digits * powers_of_ten[static_cast<std::size_t>(places - scale)];
}

/// The orders in words, joined by "or".
std::string list_orders(Orders orders, fmt::format_string<const char* const&> form) {
  constexpr std::array leaders = {"day", "month", "year"};
  std::string list;
  for (unsigned order = 0; order < leaders.size(); ++order) {
    if ((orders & (1U << order)) == 0) continue;
    list += (list.empty() ? "" : " or ") + fmt::format(form, leaders[order]);
  }
  return list;
}

std::expected<chrono::local_days, std::string> day_in(std::string_view text,
                                                      const WrittenDate& date, Orders orders) {
  // `31-May-24` is far more usual than `24-May-31`.
  if (date.names_month && orders != only(DateOrder::year_first)) {
    orders = only(DateOrder::day_first);
  }
  std::optional<chrono::local_days> day;
  Orders possible = 0;
  bool differs = false;
  for (unsigned order = 0; order < date.days.size(); ++order) {
    if ((orders & (1U << order)) == 0 || !date.days[order]) continue;
    differs |= day && day != date.days[order];
    day = date.days[order];
    possible |= 1U << order;
  }
  if (!day) {
    return refuse(text, "does not have " + list_orders(orders, "its {}") +
                            " first, as the table's dates do; write all dates one way");
  }
  if (!differs) return *day;
  if (!date.month_may_lead) possible &= ~only(DateOrder::month_first);
  return refuse(text, "could have " + list_orders(possible, "its {}") + " first; give " +
                          list_orders(possible, "--dates {}-first"));
}

Parsed moment_of(std::string_view text, const WrittenDate& date, const TimeStyle& style) {
  const auto day = day_in(text, date, style.orders);
  if (!day) return std::unexpected(day.error());
  const auto local = *day + chrono::floor<chrono::seconds>(date.time_of_day);
  std::optional<chrono::seconds> offset = date.offset.value_or(chrono::minutes(0));
  if (!date.offset && date.zone != style.sole_zone) {
    offset = offset_of(date.zone, local, style.in_america);
  }
  if (!offset) {
    return refuse(text, "has a zone that is unknown or in doubt; write an offset such as +05:30");
  }
  return ((local - *offset).time_since_epoch().count() * one) +
         (Moment{(date.time_of_day % chrono::seconds(1)).count()} * powers_of_ten[places - 9]);
}

}  // namespace

std::optional<Moment> parse_number(std::string_view text) {
  // A spreadsheet's serial day may have a decimal comma, but `45,123` may be a whole number.
  const std::size_t comma = text.find(',');
  if (comma == text.npos || (comma <= 3 && text.size() - comma == 4)) return parse_with_point(text);
  return parse_with_point(std::string(text).replace(comma, 1, "."));
}

std::optional<std::int64_t> ticks_a_second(Moment number) {
  constexpr Moment earliest = 315'532'800 * one;
  constexpr Moment latest = 4'102'444'800 * one;
  for (const std::int64_t ticks : {1, 1000, 1'000'000, 1'000'000'000}) {
    if (number >= earliest * ticks && number < latest * ticks) return ticks;
  }
  return std::nullopt;
}

Parsed parse_moment(std::string_view text, const TimeStyle& style) {
  using enum TimeStyle::Kind;
  const auto number = parse_number(text);
  if (number && style.kind == counts) return *number;
  const auto ticks = number.and_then(ticks_a_second);
  const auto date = ticks ? std::nullopt : scan_date(text);
  if (!number && !date) {
    return refuse(text,
                  "is no number and no date such as 2024-05-31; correct it, or choose the column "
                  "with --time-column");
  }
  if (!style.sole_zone.empty() && (!date || date->offset || date->zone != style.sole_zone)) {
    return refuse(text, "cannot be compared with times in the zone " + excerpt(style.sole_zone) +
                            ", whose offset is in doubt; write it with a time in that zone too");
  }
  if (style.kind == counts) {
    return refuse(text,
                  "is a date, but the table's times are numbers of an unknown unit, such as a "
                  "spreadsheet's serial days; write all times one way");
  }
  if (date) return moment_of(text, *date, style);
  if (ticks || style.kind == epochs || number == 0) {
    return number.value() / ticks.value_or(style.ticks_a_second);
  }
  return refuse(text,
                "is a number of an unknown unit, such as a spreadsheet's serial day, but the "
                "table's times are dates; write all times one way");
}

}  // namespace hibana::ml::detail
