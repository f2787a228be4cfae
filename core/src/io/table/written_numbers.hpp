#pragma once

// Numbers as spreadsheets show them: with either decimal mark, and perhaps with grouped thousands.

#include <optional>
#include <string>
#include <string_view>

#include "hibana/io/decimal.hpp"
#include "hibana/io/table_options.hpp"

namespace hibana {

[[nodiscard]] inline char character_of(DecimalMark mark) {
  return mark == DecimalMark::point ? '.' : ',';
}

[[nodiscard]] inline DecimalMark other_than(DecimalMark mark) {
  return mark == DecimalMark::point ? DecimalMark::comma : DecimalMark::point;
}

[[nodiscard]] inline bool has_mark(std::string_view text) {
  return text.contains('.') || text.contains(',');
}

/// `text` with a decimal point and no groups, if it has no misplaced mark. Thousands may be set
/// apart, three digits at a time, by the other mark, a space or an apostrophe.
[[nodiscard]] std::optional<std::string> plain_spelling(std::string_view text, DecimalMark mark);

[[nodiscard]] std::optional<Decimal> parse_written(std::string_view text, DecimalMark mark);

/// The cause and the cure for a number such as `1,234`, which has a value by either mark.
[[nodiscard]] std::string explain_doubt(std::string_view role, std::string_view text);

}  // namespace hibana
