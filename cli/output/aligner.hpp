#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace hibana::cli {

/// Lines up the columns of `Format::table`. It works a block of rows at a time, so that a long
/// table streams; a column never narrows, but a later block may widen it.
class Aligner {
 public:
  explicit Aligner(const std::vector<std::string>& columns);

  /// Takes rows from a `RowWriter`, and gives whatever text is ready.
  std::string add(std::string_view rows);

  /// The text of all the rows that are still held.
  std::string flush();

 private:
  struct Column {
    std::size_t width = 0;
    bool numeric = false;
  };

  void measure();

  std::vector<Column> columns_;
  std::string held_;
};

}  // namespace hibana::cli
