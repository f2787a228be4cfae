#pragma once

// What the readers of CSV and JSON lines share.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "hibana/files/rows.hpp"
#include "io/line_blocks.hpp"

namespace hibana::detail {

/// The cause and cure of a bad row, on its way to `read_rows`, which adds the place.
struct BadRow {
  std::string cause;
};

/// Refuses names that do not suit the row type.
void check_columns(const Columns& columns);
/// Refuses a separator that could be part of a field's syntax.
void check_separator(char separator);

/// The lines of a slice, and on past its end for as long as a row needs them.
class RowLines {
 public:
  explicit RowLines(const FileSlice& slice);

  /// Moves to the next line, if it starts inside the slice.
  bool begin_row();
  /// Moves to the next line, if the file has one.
  bool continue_row();

  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::string_view line_with_ending() const { return {line_.data(), end_ - start_}; }
  /// The offset of the next line.
  [[nodiscard]] std::uint64_t end() const { return end_; }
  /// The numbers of this line and of its row's first. Only a slice from a file's start knows them.
  [[nodiscard]] std::uint64_t number() const { return number_; }
  [[nodiscard]] std::string place() const;

 private:
  FileSlice slice_;
  LineBlocks blocks_;
  LineCursor cursor_{std::string_view()};
  std::string_view line_;
  std::uint64_t start_ = 0;
  std::uint64_t end_ = 0;
  std::uint64_t number_;
  std::uint64_t row_number_ = 0;
};

using CellsVisitor = FunctionRef<void(std::span<const Cell>)>;

/// Shows the visitor the rows that begin in some lines of a file, given by its index. The flag is
/// set for a slice that follows another partition's in the same file.
using SliceReader = FunctionRef<void(RowLines&, std::size_t, bool, CellsVisitor)>;

/// Reads a task's share of `source`. A bad row ends it with an `InputError` for the first bad row
/// of all, so the message is the same whichever partition gives it.
void read_rows(const Task& task, const TextSource& source, const Columns& columns,
               SliceReader read_slice, RowVisitor visit);

}  // namespace hibana::detail
