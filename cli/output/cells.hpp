// How rows travel to the formats that are no text. A cell is a tag and the bytes of its value, and
// a text's value is its size, which the text follows. A line feed ends each row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <variant>

namespace hibana::cli {

enum class CellTag : std::uint8_t { empty, text, integer, real, rounded };

/// The double that is nearest to an exact value with too many digits.
struct Rounded {
  double value;
};

/// Calls `visit(column, value)` for each cell, with a `std::monostate`, `std::string_view`,
/// `std::int64_t`, `double` or `Rounded`.
template <class Visit>
void for_each_cell(std::span<const char> rows, std::size_t columns, Visit visit) {
  const char* next = rows.data();
  const auto take = [&]<class T>(T value) {
    std::memcpy(&value, next, sizeof value);
    next += sizeof value;
    return value;
  };
  for (; next != rows.data() + rows.size(); ++next) {
    for (std::size_t column = 0; column < columns; ++column) {
      switch (take(CellTag{})) {
        case CellTag::empty:
          visit(column, std::monostate{});
          break;
        case CellTag::text: {
          const std::size_t size = take(std::size_t{});
          visit(column, std::string_view(next, size));
          next += size;
          break;
        }
        case CellTag::integer:
          visit(column, take(std::int64_t{}));
          break;
        case CellTag::real:
          visit(column, take(double{}));
          break;
        case CellTag::rounded:
          visit(column, take(Rounded{}));
          break;
      }
    }
  }
}

}  // namespace hibana::cli
