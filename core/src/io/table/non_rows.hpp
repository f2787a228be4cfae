#pragma once

// Below a header, some lines are no rows: the header again, where files were joined end to end, and
// the rules and counts that database clients print.

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hibana {

/// Whether a line is like `----+----`.
[[nodiscard]] bool is_rule(std::string_view line);

/// Whether a line is a rule, a count such as `(3 rows)`, or the end of a block in Markdown.
[[nodiscard]] bool is_frame(std::string_view line);

/// Whether `text` ends with a digit that ends no heading, as most rows do and no other line does.
[[nodiscard]] inline bool ends_like_a_row(std::span<const std::string> headings,
                                          std::string_view text) {
  return !text.empty() && text.back() >= '0' && text.back() <= '9' &&
         std::ranges::none_of(headings,
                              [&](const auto& each) { return each.ends_with(text.back()); });
}

/// A quick test, which passes every line whose first cell has the key of `heading`.
[[nodiscard]] bool starts_with_heading(std::string_view line, std::string_view heading);

enum class Repeat : std::uint8_t { none, same, changed, in_doubt };

/// Whether `fields` are headings again, and if so whether their number, order or units differ.
[[nodiscard]] Repeat repeat_of(std::span<const std::string> headings,
                               std::span<const std::string_view> fields);

}  // namespace hibana
