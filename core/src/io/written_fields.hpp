#pragma once

// The fields of a row as they are written, for those who judge or change their spelling.

#include <algorithm>
#include <string_view>
#include <vector>

#include "io/quote_scan.hpp"

namespace hibana {

struct WrittenField {
  /// Part of the row, without the quotes or blanks around it.
  std::string_view text;
  bool quoted = false;
};

/// A quote that does not enclose a whole field is text.
inline std::vector<WrittenField> written_fields(std::string_view row, std::string_view separator,
                                                bool backslash) {
  const auto is_skipped = [&](char c) { return separator == " " || is_padding(c, separator); };
  const auto end_of_field = [&](std::size_t from) {
    return std::min(row.size(),
                    separator == " " ? row.find_first_of(" \t", from) : row.find(separator, from));
  };
  std::vector<WrittenField> fields;
  while (true) {
    while (!row.empty() && is_blank(row.front()) && is_skipped(row.front())) row.remove_prefix(1);
    const std::size_t close =
        row.starts_with('"') ? Quoting::closing_quote(row, backslash) : std::string_view::npos;
    const bool quoted = close < row.size() && ends_field(row.substr(close + 1), separator);
    const std::size_t end = end_of_field(quoted ? close : 0);
    std::string_view text = quoted ? row.substr(1, close - 1) : row.substr(0, end);
    while (!quoted && !text.empty() && is_blank(text.back())) text.remove_suffix(1);
    fields.push_back({text, quoted});
    if (end == row.size()) return fields;
    row.remove_prefix(end + separator.size());
  }
}

/// Whether Spark could have written this between quotes.
inline bool has_only_escapes(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' && text[at] != '"') continue;
    if (!is_escape(text, at++, true)) return false;
  }
  return true;
}

/// Whether this, between quotes, makes sense both as Spark's and as standard CSV, but not the same.
inline bool has_two_readings(std::string_view text) {
  return text.contains('\\') && !text.contains('"') && has_only_escapes(text);
}

/// Whether no writer has cause to quote this, unless it quotes all text.
inline bool needs_no_quotes(std::string_view text, std::string_view separator) {
  const auto is_special = [](char c) { return c == '"' || (c >= 0 && c < ' '); };
  return !text.empty() && !text.starts_with('#') && !is_blank(text.front()) &&
         !is_blank(text.back()) && !text.contains(separator) &&
         std::ranges::none_of(text, is_special);
}

}  // namespace hibana
