#pragma once

#include <cstdint>
#include <string_view>

#include "hibana/ids/id_encoder.hpp"
#include "hibana/io/decimal.hpp"
#include "io/table/cell_grid.hpp"

namespace hibana {

// Each converts a column of cells, writing one value for each row to `out`.

[[nodiscard]] Outcome read_ids(ColumnCells cells, const TableColumn& column, IdEncoder& encoder,
                               std::uint32_t* out);
[[nodiscard]] Outcome read_numbers(ColumnCells cells, const TableColumn& column, Decimal* out);
[[nodiscard]] Outcome read_texts(ColumnCells cells, const TableColumn& column,
                                 std::string_view* out);

}  // namespace hibana
