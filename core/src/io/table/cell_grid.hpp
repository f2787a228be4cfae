#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/io/table_plan.hpp"
#include "io/table/other_header.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana {

/// Success, or the cause of a fault and its cure.
using Outcome = std::expected<void, std::string>;

/// The cells of one column. Eight bytes can be loaded from the start of any of them.
struct ColumnCells {
  const char* text = nullptr;
  const std::uint32_t* starts = nullptr;
  std::size_t stride = 0;
  std::size_t rows = 0;
  /// Whether blanks around a cell are still to be dropped.
  bool padded = false;

  [[nodiscard]] std::string_view operator[](std::size_t row) const {
    const std::uint32_t* start = starts + (row * stride);
    return {text + start[0], start[1] - start[0] - 1};
  }
};

/// Cuts a block of rows into cells, in one of two ways that give the same layout.
class CellGrid {
 public:
  explicit CellGrid(const TablePlan& plan);

  /// The blocks that follow are from this file of the plan.
  void enter(const TextFile& file);

  /// The fast way, in place. Declines unless every line is a row of equal width with no quotes.
  [[nodiscard]] bool cut_regular(std::string_view block);

  /// The fast way again, on a copy with no quotes. Declines unless they are all needless.
  [[nodiscard]] bool cut_needlessly_quoted(std::string_view block);

  /// The general way, which copies the wanted cells row by row.
  [[nodiscard]] Outcome cut_any(std::string_view block);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  /// `column` indexes the plan's columns, and must be one that is read.
  [[nodiscard]] ColumnCells cells(std::size_t column) const;

 private:
  /// What a line's first byte says. Under a header, punctuation and the start of a heading leave a
  /// doubt. Comment marks and blanks need the general way.
  enum class Start : std::uint8_t { row, doubtful, irregular };

  [[nodiscard]] Start start_of(char first) const {
    return starts_line_[static_cast<unsigned char>(first)];
  }
  [[nodiscard]] bool holds_only_rows(std::size_t fields, bool crlf) const;
  [[nodiscard]] bool may_be_no_row(std::string_view line) const;
  [[nodiscard]] bool holds_other_header(std::size_t fields);
  [[nodiscard]] bool ends_with_number(std::span<const std::string_view> fields) const;
  /// A fault if the row that was split last is a header that changes the columns, or may be one.
  [[nodiscard]] std::expected<bool, std::string> is_no_row(std::string_view line);
  [[nodiscard]] bool joins_fields_by_dittos() const;
  [[nodiscard]] Outcome check_width(std::size_t fields) const;

  const TablePlan& plan_;
  Quoting quoting_;
  RowSplitter splitter_;
  OtherHeaders other_headers_;
  /// The field of each column that is read; `slots_` gives a column's position in this list.
  std::vector<std::uint32_t> wanted_;
  std::vector<std::size_t> slots_;
  std::size_t fields_read_ = 0;
  std::array<Start, 256> starts_line_{};

  std::string_view text_;
  bool in_place_ = false;
  std::size_t rows_ = 0;
  std::size_t stride_ = 0;
  /// Each cell starts one byte after the end of the one before.
  Array<std::uint32_t> starts_;
  Array<char> copies_;
};

}  // namespace hibana
