#pragma once

// A row belongs to the slice in which its first line starts. Whether a line lies inside quotes
// depends on the text before it, but not on much: a quote that has been open for longer than a row
// may be is an error, which the slice that holds it reports. So a reader looks back that far, and
// no part needs to hear from another.

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "io/line_blocks.hpp"
#include "io/quoting.hpp"

namespace hibana {

/// The limit on a row of several lines, where a line may be longer.
inline constexpr std::uint64_t longest_broken_row = std::uint64_t{1} << 24;

/// Reads a slice as blocks of whole rows, for a `RowCursor`.
class RowBlocks {
 public:
  RowBlocks(const FileSlice& slice, std::uint64_t longest_line, Quoting quoting);

  /// The next block, or an empty one when the slice is done.
  std::string_view next();

  /// Where in the file the latest block starts.
  [[nodiscard]] std::uint64_t offset() const { return lines_->offset(); }
  [[nodiscard]] const Quoting& quoting() const { return quoting_; }

 private:
  bool find_row_start(std::uint64_t begin, bool exact, bool far_enough);
  std::size_t length_of_open_row(std::string_view& block);

  Quoting quoting_;
  std::uint64_t longest_row_;
  std::optional<LineBlocks> lines_;
};

struct NumberedRow {
  std::string_view text;  ///< Without its last line ending.
  std::uint64_t line = 0;
  Stretch extent;
};

/// Shows `visit` the rows of a file in order, until it returns false, which is then the result. If
/// `wanted` is given, only the rows of the blocks that it wants are shown.
bool walk_rows(const TextFile& file, std::uint64_t longest_line, const Quoting& quoting,
               const std::function<bool(const NumberedRow&)>& visit,
               const std::function<bool(std::string_view)>& wanted = {});

}  // namespace hibana
