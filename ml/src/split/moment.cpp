#include "split/moment.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <chrono>
#include <span>

#include "hibana/io/decimal.hpp"

namespace hibana::ml::detail {
namespace {

constexpr std::array<std::string_view, 12> months = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> weekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                                      "friday", "saturday", "sunday"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

struct Date {
  unsigned year = 0;
  unsigned month = 0;
  unsigned day = 0;
};

/// Takes numbers, words and marks from the front of some text, and remembers if one was not there.
struct Scanner {
  std::string_view text;
  DateOrder order;
  bool good = true;

  bool takes(std::string_view marks) {
    if (text.empty() || !marks.contains(text[0])) return false;
    text.remove_prefix(1);
    return true;
  }

  void skip(std::string_view marks) {
    while (takes(marks)) {
    }
  }

  bool takes_word(std::string_view word) {
    const auto lower = [](char c) {
      return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    };
    const bool found = std::ranges::equal(text.substr(0, word.size()), word, {}, lower);
    if (found) text.remove_prefix(word.size());
    return found;
  }

  /// The position, from 1, of the name that comes next, whole or cut to three letters or more.
  unsigned name(std::span<const std::string_view> names) {
    const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_letter));
    for (unsigned index = 0; word.size() >= 3 && index < names.size(); ++index) {
      if (word.size() <= names[index].size() && takes_word(names[index].substr(0, word.size())))
        return index + 1;
    }
    return 0;
  }

  [[nodiscard]] std::size_t digits() const {
    return static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  }

  unsigned number(std::size_t fewest, std::size_t most_digits, unsigned most) {
    const std::size_t length = std::min(digits(), most_digits);
    unsigned value = 0;
    std::from_chars(text.data(), text.data() + length, value);
    good &= length >= fewest && value <= most;
    text.remove_prefix(length);
    return value;
  }

  /// Two digits mean a year from 1969 to 2068, as in POSIX.
  unsigned year() {
    if (digits() != 2) return number(4, 4, 9999);
    const unsigned short_year = number(2, 2, 99);
    return short_year + (short_year < 69 ? 2000 : 1900);
  }

  unsigned day() {
    const unsigned value = number(1, 2, 31);
    for (const char* ending : {"st", "nd", "rd", "th"}) {
      if (takes_word(ending)) break;
    }
    return value;
  }

  void gap() {
    good &= takes("-/., ");
    skip(" ");
  }

  Date year_first() {
    Date date{.year = year()};
    gap();
    date.month = name(months);
    if (date.month == 0) date.month = number(1, 2, 12);
    gap();
    date.day = number(1, 2, 31);
    return date;
  }

  /// All but the year.
  Date day_and_month() {
    Date date{.month = name(months)};
    if (date.month != 0) {
      gap();
      date.day = day();
      return date;
    }
    date.day = day();
    // Nobody who writes dates with points puts the month first.
    const bool dotted = text.starts_with('.');
    gap();
    date.month = name(months);
    if (date.month != 0) return date;
    date.month = number(1, 2, 31);
    if (!dotted && order == DateOrder::month_first) std::swap(date.day, date.month);
    return date;
  }

  double time_of_day() {
    unsigned hours = number(1, 2, 24);
    good &= takes(":");
    double seconds = 60.0 * number(2, 2, 59);
    if (takes(":")) seconds += number(2, 2, 60);
    if (takes(".,")) {
      for (double unit = 0.1; digits() > 0; unit /= 10) seconds += unit * number(1, 1, 9);
    }
    if (!takes(" ")) takes_word("\u202F");
    if (const bool morning = takes_word("am"); morning || takes_word("pm")) {
      good &= hours >= 1 && hours <= 12;
      hours = (hours % 12) + (morning ? 0 : 12);
    }
    return seconds + (3600.0 * hours) - zone();
  }

  double zone() {
    skip(" ");
    if (!takes("Z") && !takes_word("utc")) takes_word("gmt");
    const double sign = text.starts_with('-') ? -1 : 1;
    if (!takes("+-")) return 0;
    double seconds = 3600.0 * number(2, 2, 23);
    if (takes(":") || digits() > 0) seconds += 60.0 * number(2, 2, 59);
    return sign * seconds;
  }
};

std::optional<double> parse_date(std::string_view text, DateOrder order) {
  namespace chrono = std::chrono;
  Scanner scan{text, order};
  if (scan.name(weekdays) != 0) scan.skip(", ");
  const bool year_first = scan.digits() == 4;
  Date date = year_first ? scan.year_first() : scan.day_and_month();
  std::optional<double> time;
  if (!year_first) {
    scan.gap();
    // As in `Fri May 31 09:30:00 2024`.
    if (scan.text.substr(scan.digits()).starts_with(':')) time = scan.time_of_day();
    scan.skip(" ");
    date.year = scan.year();
  }
  if (!time && scan.takes("T ,")) {
    scan.skip(" ");
    time = scan.time_of_day();
  }
  const chrono::year_month_day day{chrono::year(static_cast<int>(date.year)),
                                   chrono::month(date.month), chrono::day(date.day)};
  if (!scan.good || !scan.text.empty() || !day.ok()) return std::nullopt;
  return (86400.0 * static_cast<double>(chrono::sys_days(day).time_since_epoch().count())) +
         time.value_or(0);
}

/// A spreadsheet's serial day may have a decimal comma, but `45,123` may be a whole number.
std::optional<double> parse_number(std::string_view text) {
  auto number = parse_decimal(text);
  if (const std::size_t comma = text.find(',');
      comma != text.npos && (comma > 3 || text.size() - comma != 4)) {
    number = parse_decimal(std::string(text).replace(comma, 1, "."));
  }
  return number.transform(
      [](const Decimal& value) { return value.to_double() + 0.0; });  // -0 is 0.
}

}  // namespace

bool has_order(std::string_view text) {
  return parse_date(text, DateOrder::day_first) != parse_date(text, DateOrder::month_first);
}

std::optional<DateOrder> order_shown_by(std::string_view text) {
  const bool day_first = parse_date(text, DateOrder::day_first).has_value();
  if (day_first == parse_date(text, DateOrder::month_first).has_value()) return std::nullopt;
  return day_first ? DateOrder::day_first : DateOrder::month_first;
}

std::expected<double, std::string> parse_moment(std::string_view text,
                                                std::optional<DateOrder> order) {
  if (const auto number = parse_number(text)) return *number;
  const auto date = parse_date(text, order.value_or(DateOrder::day_first));
  const bool year_first = Scanner{text, {}}.digits() == 4;
  if (date && (order || year_first || !has_order(text))) return *date;
  if (!has_order(text)) {
    return std::unexpected(excerpt(text) + " is no number and no date such as 2024-05-31");
  }
  if (!order) {
    return std::unexpected(
        excerpt(text) +
        " could have its day or its month first; give --dates day-first or --dates month-first");
  }
  return std::unexpected(excerpt(text) + " does not have its " +
                         (order == DateOrder::day_first ? "day" : "month") +
                         " first, as the table's dates do; write all dates one way");
}

}  // namespace hibana::ml::detail
