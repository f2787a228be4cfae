#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "library.hpp"
#include "output/destination.hpp"
#include "output/heading.hpp"
#include "scratch.hpp"

namespace hibana::cli {

/// A result as an Excel workbook. It takes cells from left to right and holds one row in memory.
/// Rows that a sheet has no room for go on in another.
class Workbook {
 public:
  Workbook(std::span<const Heading> headings, Destination& destination);

  void add(std::size_t column, std::monostate none);
  void add(std::size_t column, std::string_view text);
  void add(std::size_t column, std::int64_t value) { add(column, static_cast<double>(value)); }
  /// A workbook has no infinity, so that is the text `inf`, as pandas writes and reads it.
  void add(std::size_t column, double value);

  /// Returns notices.
  std::vector<std::string> finish();

 private:
  void begin_sheet();
  void end_sheet();
  /// Moves to the cell, which is to show about `width` characters.
  lxw_col_t enter(std::size_t column, std::size_t width);
  void write_text(lxw_col_t column, std::string_view text, lxw_format* format);
  void check(lxw_error error) const;

  std::span<const Heading> headings_;
  Destination& destination_;
  const XlsxLibrary& library_ = xlsx();
  ScratchFile archive_ = open_scratch_file();
  std::unique_ptr<lxw_workbook, decltype(XlsxLibrary::free)> book_{nullptr, library_.free};
  lxw_format* text_ = nullptr;
  lxw_format* right_ = nullptr;
  lxw_format* heading_ = nullptr;
  lxw_format* right_heading_ = nullptr;

  lxw_worksheet* sheet_ = nullptr;
  int sheets_ = 0;
  lxw_row_t row_ = 0;
  std::vector<std::size_t> widths_;
  std::string terminated_;  // the last text, with the NUL that the library needs
};

}  // namespace hibana::cli
