#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/io/table_plan.hpp"
#include "io/backslash_pairs.hpp"
#include "io/quoting.hpp"

namespace hibana {

[[nodiscard]] inline std::string_view trim_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// The characters between two fields. For `spaces`, any run of spaces and tabs will do.
[[nodiscard]] std::string_view spelling_of(Separator separator);

[[nodiscard]] bool is_comment(std::string_view line, const Dialect& dialect);

[[nodiscard]] Quoting quoting_of(const TablePlan& plan, const TextFile& file);

[[nodiscard]] inline bool is_read(const TableColumn& column) {
  return column.field && column.kind != CellKind::unread;
}

/// Splits one row by all the rules: quotes, blanks around fields, and empty fields at the end.
class RowSplitter {
 public:
  explicit RowSplitter(Separator separator, Escape escape = Escape::either)
      : separator_(separator), quoting_{std::string(spelling_of(separator)), {}, escape} {}
  /// It throws for a field that the plan reads, if the file leaves its backslashes in doubt.
  RowSplitter(const TablePlan& plan, const TextFile& file);

  /// False if a quote is never closed.
  [[nodiscard]] bool split(std::string_view row) { return split(row, 0); }

  /// Takes such a quote for text. Field number `most`, if that is not 0, takes the rest of the row
  /// unless it is quoted.
  void split_loosely(std::string_view row, std::size_t most = 0) { split(row, most); }

  /// Up to the last field that is not empty, so an empty row has none. Valid until the next split.
  [[nodiscard]] std::span<const std::string_view> fields() const { return fields_; }
  /// With the empty ones at the end.
  [[nodiscard]] std::size_t written() const { return written_; }

 private:
  bool split(std::string_view line, std::size_t most);
  [[nodiscard]] std::size_t find_separator(std::string_view text) const;
  void skip_blanks(std::string_view& text) const;

  Separator separator_;
  Quoting quoting_;
  BackslashPairs pairs_;
  std::vector<std::size_t> needed_;
  std::vector<std::string_view> fields_;
  std::size_t written_ = 0;
  std::string unescaped_;
};

}  // namespace hibana
