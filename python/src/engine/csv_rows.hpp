#pragma once

// Arrow parses CSV, but only RFC 4180 and only from the start of a row. This finds where rows end,
// and respells the few fields that Arrow would misread. Core's `Quoting` cannot do it: Spark lets
// the user choose the quote and the escape, and respelling needs the ends of each field.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace hibana::python {

/// A zero stands for no such character.
struct CsvSyntax {
  char separator = ',';
  char quote = '"';
  /// If not given, a backslash escapes in those fields that make no sense otherwise.
  std::optional<char> escape;
  char comment = 0;
  bool trim = false;  ///< Blanks may come before an opening quote.
};

struct CsvRows {
  std::optional<std::size_t> end;       ///< None, if more text is needed.
  std::optional<std::string> standard;  ///< The rows in RFC 4180, if they differ, on equal lines.
  bool unclosed = false;                ///< `end` is the place of a quote that nothing closes.
};

/// The rows of `text` up to the one that holds the byte `at_least`. The text begins with a row, and
/// is `whole` if nothing follows it.
[[nodiscard]] CsvRows take_csv_rows(std::string_view text, std::size_t at_least, bool whole,
                                    const CsvSyntax& syntax);

}  // namespace hibana::python
