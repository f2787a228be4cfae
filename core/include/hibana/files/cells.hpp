#pragma once

// The compiled half of CSV and JSON lines: a row as a run of cells, whatever its C++ type.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/files/parts.hpp"

namespace hibana::detail {

struct Cell {
  enum class Kind : std::uint8_t {
    text,     ///< Also a number, as it was spelled.
    literal,  ///< JSON's `true`, `false`, `NaN` and infinities, which are never text.
    blank,    ///< An empty CSV field with no quotes: missing, unless text is required.
    missing,
    list,  ///< The cells of its `size` elements follow.
    object,
  };

  Kind kind = Kind::missing;
  std::uint32_t column = 0;
  std::string_view text;
  std::size_t size = 0;
};

/// Converts the cells of one row, from left to right. A cell that does not fit ends the reading.
class CellReader {
 public:
  CellReader(std::span<const Cell> cells, std::span<const std::string> columns)
      : next_(cells.data()), columns_(columns) {}

  /// Takes the next cell if it has no value. `""` has one only where text is wanted.
  bool take_missing(bool wants_text);
  std::string_view text();
  std::int64_t integer(std::int64_t least, std::int64_t most);
  std::uint64_t natural(std::uint64_t most);
  void real(float& value);
  void real(double& value);
  bool boolean();
  /// The number of elements that follow.
  std::size_t list();
  /// `read` takes one element of the list each time.
  void for_each_in_list(const auto& read) {
    for (std::size_t left = list(); left > 0; --left) read();
  }

 private:
  std::string_view take_word(std::string_view wanted);
  template <class Integer>
  Integer whole(Integer least, Integer most);
  template <class Real>
  Real fraction();
  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse_as(std::string_view wanted) const;

  const Cell* next_;
  std::span<const std::string> columns_;
};

/// How rows are spelled.
struct RowFormat {
  std::string folder;  ///< For messages.
  std::vector<std::string> columns;
  bool json = false;
  char separator = ',';
  bool header = false;
};

/// Takes the cells of each row from left to right. End with `flush`.
class CellWriter {
 public:
  CellWriter(const RowFormat& format, ByteSink sink);

  void null();
  void text(std::string_view value);
  void integer(std::int64_t value);
  void natural(std::uint64_t value);
  void real(float value);
  void real(double value);
  void boolean(bool value);
  void begin_list();
  void end_list();
  void end_row();
  void flush();

 private:
  void begin_cell();
  void check_length() const;
  template <class Number>
  void number(Number value);

  const RowFormat& format_;
  ByteSink sink_;
  std::vector<std::string> prefixes_;  // For each column, its separator and, in JSON, its key.
  std::string buffer_;
  std::size_t row_start_ = 0;
  std::size_t column_ = 0;
  int depth_ = 0;
};

}  // namespace hibana::detail
