#pragma once

#include <cstdint>
#include <string_view>

#include "hibana/ids/id_encoder.hpp"
#include "hibana/io/decimal.hpp"
#include "io/table/cell_grid.hpp"

namespace hibana {

/// Follows the text at fault.
inline constexpr std::string_view not_utf8 =
    " is not UTF-8 text; save the file as UTF-8, or give --encoding";

/// Reads a table's numbers by its decimal mark, which it finds when it first needs to.
class NumberReader {
 public:
  explicit NumberReader(const TablePlan& plan);

  /// The mark, or a digit if it is not yet known.
  [[nodiscard]] char mark() const;
  [[nodiscard]] Outcome read(std::string_view cell, const TableColumn& column, Decimal& out);

 private:
  [[nodiscard]] std::string explain(std::string_view cell, const TableColumn& column) const;

  const TablePlan& plan_;
  Dialect dialect_;
};

// Each converts a column of cells, writing one value for each row to `out`.

[[nodiscard]] Outcome read_ids(ColumnCells cells, const TableColumn& column, IdEncoder& encoder,
                               std::uint32_t* out);
[[nodiscard]] Outcome read_numbers(ColumnCells cells, const TableColumn& column,
                                   NumberReader& reader, Decimal* out);
[[nodiscard]] Outcome read_texts(ColumnCells cells, const TableColumn& column,
                                 std::string_view* out);

}  // namespace hibana
