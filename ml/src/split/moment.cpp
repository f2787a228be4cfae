#include "split/moment.hpp"

#include <charconv>
#include <chrono>

#include "hibana/io/decimal.hpp"

namespace hibana::ml::detail {
namespace {

/// Takes numbers and marks from the front of some text, and remembers if one was not there.
struct Scanner {
  std::string_view text;
  bool good = true;

  bool takes(std::string_view marks) {
    if (text.empty() || !marks.contains(text[0])) return false;
    text.remove_prefix(1);
    return true;
  }

  unsigned number(std::size_t digits, unsigned most, std::string_view after = {}) {
    good &= after.empty() || takes(after);
    const std::string_view cell = text.substr(0, digits);
    unsigned value = 0;
    const char* end = std::from_chars(cell.data(), cell.data() + cell.size(), value).ptr;
    good &= static_cast<std::size_t>(end - cell.data()) == digits && value <= most;
    text.remove_prefix(cell.size());
    return value;
  }

  double time_of_day() {
    double seconds = 3600.0 * number(2, 24);
    seconds += 60.0 * number(2, 59, ":");
    if (takes(":")) seconds += number(2, 60);
    if (!takes(".")) return seconds;
    for (double unit = 0.1; !text.empty() && text[0] >= '0' && text[0] <= '9'; unit /= 10) {
      seconds += unit * number(1, 9);
    }
    return seconds;
  }

  double zone() {
    takes(" ");
    if (text == "Z" || text == "UTC") text = {};
    if (text.empty()) return 0;
    const double sign = text[0] == '-' ? -1 : 1;
    double seconds = 3600.0 * number(2, 23, "+-");
    if (takes(":") || !text.empty()) seconds += 60.0 * number(2, 59);
    return sign * seconds;
  }
};

}  // namespace

std::optional<double> parse_moment(std::string_view text) {
  if (const auto number = parse_decimal(text)) return number->to_double() + 0.0;  // -0 is 0.
  namespace chrono = std::chrono;
  Scanner scan{text};
  const chrono::year_month_day date{chrono::year(static_cast<int>(scan.number(4, 9999))),
                                    chrono::month(scan.number(2, 12, "-/")),
                                    chrono::day(scan.number(2, 31, "-/"))};
  if (!scan.good || !date.ok()) return std::nullopt;
  double seconds = 86400.0 * static_cast<double>(chrono::sys_days(date).time_since_epoch().count());
  if (scan.takes("T ")) {
    seconds += scan.time_of_day();
    seconds -= scan.zone();
  }
  return scan.good && scan.text.empty() ? std::optional(seconds) : std::nullopt;
}

}  // namespace hibana::ml::detail
