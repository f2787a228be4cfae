#include "io/table/written_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "hibana/io/text_source.hpp"

namespace hibana {
namespace {

constexpr std::string_view minus_sign = "\u2212";
constexpr std::array<std::string_view, 8> group_marks = {".",      ",",      " ", "\u00A0",
                                                         "\u202F", "\u2009", "'", "\u2019"};

std::size_t leading_digits(std::string_view text) {
  return std::min(text.size(), text.find_first_not_of("0123456789"));
}

}  // namespace

std::optional<std::string> plain_spelling(std::string_view text, DecimalMark mark) {
  std::string plain;
  const auto take = [&](std::size_t count) {
    plain += text.substr(0, count);
    text.remove_prefix(count);
  };
  if (text.starts_with(minus_sign)) {
    text.remove_prefix(minus_sign.size());
    plain = "-";
  } else if (text.starts_with('-') || text.starts_with('+')) {
    take(1);
  }
  const std::size_t first = leading_digits(text);
  const bool may_group = first >= 1 && first <= 3 && text[0] != '0';
  take(first);
  const auto* group = std::ranges::find_if(group_marks, [&](std::string_view each) {
    return each[0] != character_of(mark) && text.starts_with(each);
  });
  while (may_group && group != group_marks.end() && text.starts_with(*group)) {
    text.remove_prefix(group->size());
    if (leading_digits(text) != 3) return std::nullopt;
    take(3);
  }
  if (text.starts_with(character_of(mark))) {
    text.remove_prefix(1);
    plain += '.';
  }
  if (has_mark(text)) return std::nullopt;
  return plain += text;
}

std::optional<Decimal> parse_written(std::string_view text, DecimalMark mark) {
  if (mark == DecimalMark::point) {
    if (const auto plain = parse_decimal(text)) return plain;
  }
  return plain_spelling(text, mark).and_then(parse_decimal);
}

std::string explain_doubt(std::string_view role, std::string_view text) {
  const auto value = [&](DecimalMark mark) {
    return parse_written(text, mark).value_or(Decimal()).str();
  };
  return fmt::format(
      "{} {} could have a thousands separator; give --decimal point if it is {}, or "
      "--decimal comma if it is {}",
      role, excerpt(text), value(DecimalMark::point), value(DecimalMark::comma));
}

}  // namespace hibana
