#pragma once

// CSV as RFC 4180 has it, which keeps every byte of a field. The `RowSplitter` of link and rating
// tables tidies its fields instead. Both find their rows by `Quoting`.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "files/row_reading.hpp"
#include "io/backslash_pairs.hpp"

namespace hibana::detail {

[[nodiscard]] Quoting csv_quoting(const TextFile& file, char separator);

class CsvSplitter {
 public:
  explicit CsvSplitter(char separator) : separator_(separator) {}
  /// It throws for a field that is `needed`, if the file leaves its backslashes in doubt.
  CsvSplitter(char separator, const TextFile& file, std::span<const std::uint32_t> needed);

  /// Splits the current row. With `trim`, blanks around bare fields are dropped. Valid until the
  /// next call.
  std::span<const Cell> split(const RowLines& lines, bool trim);

 private:
  std::string_view take_quoted(std::string_view& rest, const Quoting& quoting, bool backslash);

  char separator_;
  BackslashPairs pairs_;
  std::span<const std::uint32_t> needed_;
  std::vector<Cell> fields_;
  std::string unescaped_;
};

}  // namespace hibana::detail
