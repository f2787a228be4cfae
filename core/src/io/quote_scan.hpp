#pragma once

// Follows the quotes of one line, under one way of escaping them.

#include <cstddef>
#include <string_view>

#include "io/quoting.hpp"

namespace hibana {

inline bool starts_field(std::string_view before, std::string_view separator) {
  if (before.empty() || before.ends_with(separator)) return true;
  if (separator == " ") return is_blank(before.back()) || before == byte_order_mark;
  while (!before.empty() && is_padding(before.back(), separator)) before.remove_suffix(1);
  return before.empty() || before.ends_with(separator) || before == byte_order_mark;
}

inline bool ends_field(std::string_view rest, std::string_view separator) {
  if (separator == " ") return rest.empty() || is_blank(rest.front());
  while (!rest.empty() && is_padding(rest.front(), separator)) rest.remove_prefix(1);
  return rest.empty() || rest.starts_with(separator);
}

/// Whether the character at `at`, inside quotes, only makes the next one plain.
inline bool is_escape(std::string_view text, std::size_t at, bool backslash) {
  const char escape = backslash ? '\\' : '"';
  return text[at] == escape && at + 1 < text.size() &&
         (text[at + 1] == '"' || text[at + 1] == escape);
}

struct QuoteScan {
  Quote quote;
  /// Whether each quote is escaped or at a field's edge, as when a program wrote it.
  bool tidy;
};

inline QuoteScan scan_quotes(std::string_view line, std::string_view separator, bool open,
                             bool backslash) {
  bool inherited = open;
  bool tidy = true;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] != '"' && line[at] != '\\') continue;
    if (open && is_escape(line, at, backslash)) {
      ++at;
    } else if (line[at] == '"' && !open) {
      open = starts_field(line.substr(0, at), separator);
      tidy &= open;
    } else if (line[at] == '"') {
      const bool at_edge = ends_field(line.substr(at + 1), separator);
      if (inherited && !at_edge) return {Quote::stray, false};
      tidy &= at_edge;
      open = inherited = false;
    }
  }
  return {open ? Quote::open : Quote::closed, tidy};
}

}  // namespace hibana
