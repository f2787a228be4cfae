#pragma once

// A line that ends `"12\""` is whole if the backslash escapes, and in standard CSV it is the start
// of a field of several lines. The standard holds if the lines below then close that field
// properly.

#include <cstddef>
#include <string_view>

#include "io/quoting.hpp"

namespace hibana {

/// Whether it takes the lines below to tell if this one ends its row.
[[nodiscard]] bool may_end_row(const Quoting& quoting, std::string_view line, bool open);

/// Finds the last line of a row.
class RowEnd {
 public:
  explicit RowEnd(const Quoting& quoting) : quoting_(quoting) {}

  /// Takes the row's first line, and then further ones while the answer is `open`.
  Quote add(std::string_view line);

  /// The row's lines, if no more are added.
  [[nodiscard]] std::size_t lines() const { return lines_; }
  [[nodiscard]] bool takes_latest() const { return lines_ == added_; }

 private:
  const Quoting& quoting_;
  std::size_t added_ = 0;
  std::size_t lines_ = 1;
  bool in_doubt_ = false;
  bool has_escaped_ = false;
};

}  // namespace hibana
