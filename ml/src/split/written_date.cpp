// One pass takes every form. `std::chrono::parse` needs a stream and a try for each format.

#include "split/written_date.hpp"

#include <algorithm>
#include <utility>

#include "split/scanner.hpp"

namespace hibana::ml::detail {
namespace {

namespace chrono = std::chrono;

constexpr std::array<std::string_view, 12> months = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> weekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                                      "friday", "saturday", "sunday"};

std::optional<chrono::local_days> day_of(unsigned year, unsigned month, unsigned day) {
  const auto date = chrono::year(static_cast<int>(year)) / chrono::month(month) / chrono::day(day);
  return date.ok() ? std::optional(chrono::local_days(date)) : std::nullopt;
}

/// Two digits mean a year from 1969 to 2068, as in POSIX.
unsigned full_year(unsigned year) { return year + (year < 69 ? 2000 : 1900); }

class DateScanner : Scanner {
 public:
  explicit DateScanner(std::string_view all) : Scanner{all} {}

  std::optional<WrittenDate> scan() {
    if (name(weekdays) != 0) skip(", ");
    if (digits() >= 8) {
      compact();
    } else if (digits() == 4) {
      long_year_first();
    } else {
      short_first();
    }
    if (!timed_ && takes("T ,:_-")) {
      skip(" ");
      takes_word("at ");
      clock();
    }
    const bool is_day = std::ranges::any_of(date_.days, [](auto day) { return day.has_value(); });
    return good && text.empty() && is_day ? std::optional(date_) : std::nullopt;
  }

 private:
  void gap() {
    good &= takes("-/., ");
    skip(" ");
  }

  unsigned day() {
    const unsigned value = number(1, 2, 99);
    for (const char* ending : {"st", "nd", "rd", "th"}) {
      if (takes_word(ending)) break;
    }
    return value;
  }

  void compact() {
    const unsigned year = number(4, 4, 2099);
    const unsigned month = number(2, 2, 12);
    date_.days.fill(day_of(year, month, number(2, 2, 31)));
    good &= year >= 1900;
    if (digits() > 0) clock();
  }

  void long_year_first() {
    const unsigned year = number(4, 4, 9999);
    gap();
    unsigned month = name(months);
    if (month == 0) month = number(1, 2, 12);
    gap();
    date_.days.fill(day_of(year, month, number(1, 2, 31)));
  }

  /// The time may come before the year, as in `Fri May 31 09:30:00 2024`.
  unsigned last_year(bool after_space) {
    if (after_space && text.substr(digits()).starts_with(':')) {
      clock();
      skip(" ");
    }
    date_.year_may_lead &= digits() == 2;
    if (digits() != 2) return number(4, 4, 9999);
    date_.ends[1] = number(2, 2, 99);
    return full_year(date_.ends[1]);
  }

  void short_first() {
    unsigned month = name(months);
    if (month != 0) gap();
    date_.year_may_lead = month == 0 && digits() == 2;
    const unsigned first = date_.ends[0] = day();
    // Nobody who writes dates with points puts the month first.
    const bool dotted = text.starts_with('.');
    if (month == 0) {
      if (letters() == 0) gap();  // There is none in `31MAY2024`.
      month = name(months);
    }
    date_.names_month = month != 0;
    date_.month_may_lead = month == 0 && !dotted;
    if (month == 0) month = number(1, 2, 31);
    const bool spaced = text.starts_with(' ');
    if (digits() == 0 || !date_.names_month) gap();

    auto& [day_first, month_first, year_first] = date_.days;
    if (date_.year_may_lead && !date_.names_month && digits() == 1) {
      year_first = day_of(full_year(first), month, date_.ends[1] = number(1, 1, 9));
      return;
    }
    const unsigned year = last_year(spaced);
    day_first = day_of(year, month, first);
    // NOLINTNEXTLINE(readability-suspicious-call-argument)
    month_first = date_.month_may_lead ? day_of(year, first, month) : day_first;
    if (date_.year_may_lead) {
      year_first = day_of(full_year(first), month, date_.ends[1]);
    } else if (date_.names_month) {
      year_first = day_first;
    }
  }

  void clock() {
    timed_ = true;
    const bool joined = digits() >= 4;
    unsigned hours = number(1, 2, 24);
    const std::string_view mark = text.starts_with('.') ? "." : ":";
    good &= joined || takes(mark);
    date_.time_of_day = chrono::minutes(number(2, 2, 59));
    if (joined ? digits() > 0 : takes(mark)) {
      date_.time_of_day += chrono::seconds(number(2, 2, 60));
      if (takes(".,") || joined) fraction();
    }
    if (!takes(" ")) takes_word("\u202F");
    if (const bool morning = takes_whole("am") || takes_word("a.m.");
        morning || takes_whole("pm") || takes_word("p.m.")) {
      good &= hours >= 1 && hours <= 12;
      hours = (hours % 12) + (morning ? 0 : 12);
    }
    date_.time_of_day += chrono::hours(hours);
    zone();
  }

  void fraction() {
    for (chrono::nanoseconds unit(100'000'000); digits() > 0; unit /= 10) {
      date_.time_of_day += unit * number(1, 1, 9);
    }
  }

  void zone() {
    skip(" ");
    if (takes_whole("z") || takes_whole("utc") || takes_whole("gmt") || takes_whole("ut")) {
      date_.offset = chrono::minutes(0);
    }
    const int sign = text.starts_with('-') ? -1 : 1;
    if (takes("+-")) {
      chrono::minutes offset = chrono::hours(number(1, 2, 23));
      if (takes(":") || digits() > 0) offset += chrono::minutes(number(2, 2, 59));
      date_.offset = sign * offset;
      skip(" ");
    }
    // Java, JavaScript and Go add the zone's name to its offset.
    if (date_.offset && takes("[(")) {
      take(text.find_first_of("])"));
      good &= takes("])");
    } else if (letters() >= 2) {
      date_.zone = take(text.find(' '));
    }
  }

  WrittenDate date_;
  bool timed_ = false;
};

}  // namespace

std::optional<WrittenDate> scan_date(std::string_view text) { return DateScanner(text).scan(); }

}  // namespace hibana::ml::detail
