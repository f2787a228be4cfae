#pragma once

// CSV as RFC 4180 has it, which keeps every byte of a field. The `RowSplitter` of link and rating
// tables tidies its fields instead, and takes each line for a row.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "files/row_reading.hpp"

namespace hibana::detail {

/// Whether a quoted field is open at the end of `line`, given whether one was at its start.
[[nodiscard]] bool ends_in_quotes(std::string_view line, bool in_quotes, char separator);

class CsvSplitter {
 public:
  explicit CsvSplitter(char separator) : separator_(separator) {}

  /// Splits the row that starts at the current line, and takes further lines while a quote is open.
  /// With `trim`, blanks around bare fields are dropped. Valid until the next call.
  std::span<const Cell> split(RowLines& lines, bool trim);

 private:
  std::string_view whole_row(RowLines& lines);
  std::string_view take_quoted(std::string_view& rest);

  char separator_;
  std::vector<Cell> fields_;
  std::string joined_;
  std::string unescaped_;
};

}  // namespace hibana::detail
