#include "hibana/io/decimal.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "hibana/io/table_options.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana {
namespace {

/// Beyond the range of a double in either direction, so nothing is lost by stopping here.
constexpr std::int64_t farthest_scale = 400;

bool starts_with_digit(std::string_view text) {
  return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

bool take(std::string_view& text, char c) {
  const bool found = text.starts_with(c);
  if (found) text.remove_prefix(1);
  return found;
}

/// Takes a sign, if there is one, and says whether it was a minus.
bool take_sign(std::string_view& text) { return !take(text, '+') && take(text, '-'); }

/// Appends the digits at the front of `text` to `value`, and says whether there were any.
bool take_digits(std::string_view& text, bool after_point, Decimal& value) {
  const bool any = starts_with_digit(text);
  for (; starts_with_digit(text); text.remove_prefix(1)) {
    if (value.mantissa < powers_of_ten[17]) {
      value.mantissa = (value.mantissa * 10) + (text[0] - '0');
      value.scale += after_point ? 1 : 0;
    } else {
      value.rounded |= text[0] != '0';
      value.scale -= after_point ? 0 : 1;
    }
  }
  return any;
}

}  // namespace

std::optional<Decimal> parse_decimal(std::string_view text) {
  Decimal value;
  const bool negative = take_sign(text);
  bool has_digits = take_digits(text, false, value);
  if (take(text, '.')) has_digits |= take_digits(text, true, value);
  std::int64_t scale = value.scale;
  if (take(text, 'e') || take(text, 'E')) {
    const bool smaller = take_sign(text);
    Decimal exponent;
    if (!take_digits(text, false, exponent)) return std::nullopt;
    scale += smaller ? exponent.mantissa : -exponent.mantissa;
  }
  if (!has_digits || !text.empty()) return std::nullopt;
  if (value.mantissa == 0) return Decimal{};
  value.scale = static_cast<std::int32_t>(std::clamp(scale, -farthest_scale, farthest_scale));
  for (; value.scale < 0 && value.mantissa < powers_of_ten[17]; ++value.scale) value.mantissa *= 10;
  if (negative) value.mantissa = -value.mantissa;
  return value;
}

DecimalMark decimal_mark_named(std::string_view text) {
  if (text == "point" || text == ".") return DecimalMark::point;
  if (text == "comma" || text == ",") return DecimalMark::comma;
  throw InputError(excerpt(text) + " is no decimal mark; give point or comma");
}

double Decimal::to_double_through_text() const {
  const std::string text = std::to_string(mantissa) + 'e' + std::to_string(-scale);
  // Out of range, `from_chars` leaves this as it is.
  double value =
      scale > 0 ? 0.0 : static_cast<double>(mantissa) * std::numeric_limits<double>::infinity();
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::string Decimal::str() const {
  const Decimal value = trimmed();
  std::string text = std::to_string(value.mantissa);
  if (value.scale <= 0) return text.append(static_cast<std::size_t>(-value.scale), '0');
  const std::size_t sign = value.mantissa < 0 ? 1 : 0;
  const auto places = static_cast<std::size_t>(value.scale);
  if (const std::size_t digits = text.size() - sign; digits <= places) {
    text.insert(sign, places + 1 - digits, '0');
  }
  return text.insert(text.size() - places, 1, '.');
}

}  // namespace hibana
