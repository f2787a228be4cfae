#pragma once

// What the readers of CSV and JSON lines share.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "hibana/files/rows.hpp"
#include "io/row_blocks.hpp"
#include "io/slice_meter.hpp"

namespace hibana::detail {

/// The cause and cure of a bad row, on its way to `read_rows`, which adds the place.
struct BadRow {
  std::string cause;
};

/// As the `size` of a cell of text, says that a number in it has a decimal comma.
inline constexpr std::size_t with_decimal_comma = 1;

/// Refuses names that do not suit the row type.
void check_columns(const Columns& columns);
/// Refuses a separator that could be part of a field's syntax.
void check_separator(char separator);

/// The rows of a slice, one at a time.
class RowLines {
 public:
  RowLines(const FileSlice& slice, Quoting quoting);
  RowLines(const RowLines&) = delete;
  RowLines& operator=(const RowLines&) = delete;
  ~RowLines() = default;

  /// Moves to the next row, if the slice has one.
  bool begin_row();

  /// The row, which is one line unless quotes join several.
  [[nodiscard]] std::string_view line() const { return row_; }
  [[nodiscard]] bool leaves_quote_open() const { return cursor_.quote() != Quote::closed; }
  [[nodiscard]] const Quoting& quoting() const { return blocks_.quoting(); }
  /// The offset of the next row.
  [[nodiscard]] std::uint64_t end() const { return blocks_.offset() + cursor_.position(); }
  /// The number of the row's last line. Only a slice from a file's start knows it, or the place.
  [[nodiscard]] std::uint64_t number() const { return lines_before_ + cursor_.lines(); }
  [[nodiscard]] std::string place() const;

 private:
  const TextFile& file_;
  RowBlocks blocks_;
  SliceMeter meter_;
  RowCursor cursor_{{}, blocks_.quoting()};
  std::string_view row_;
  std::uint64_t lines_before_;  ///< Of the cursor's block.
  std::uint64_t row_number_ = 0;
};

using CellsVisitor = FunctionRef<void(std::span<const Cell>)>;

/// Shows the visitor the rows that begin in some lines of a file, given by its index.
using SliceReader = FunctionRef<void(RowLines&, std::size_t, CellsVisitor)>;

/// Reads a task's share of `source`. A bad row ends it with an `InputError` for the first bad row
/// of all, so the message is the same whichever partition gives it. `quotings` has one
/// for each file, or is empty if each line is a row.
void read_rows(const Task& task, const TextSource& source, const Columns& columns,
               SliceReader read_slice, RowVisitor visit, std::span<const Quoting> quotings = {});

}  // namespace hibana::detail
