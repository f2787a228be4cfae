#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "hibana/function_ref.hpp"
#include "hibana/io/table_reader.hpp"
#include "io/table/cell_values.hpp"

namespace hibana {

/// Turns the text of cells, from any source, into a batch that the caller's check has passed.
class BatchConverter {
 public:
  BatchConverter(const TablePlan& plan, const TableReading& reading);

  /// Asks `cells` for each of the plan's columns that is read. A fault does not say which row has
  /// it: to learn that, convert the rows one at a time.
  [[nodiscard]] Outcome convert(std::size_t rows, FunctionRef<ColumnCells(std::size_t)> cells);

  /// Is offered each column first, by its index and with its encoder if it has one. It may fill in
  /// the batch's column from values that are not text, or decline by returning nothing.
  using TypedCells =
      FunctionRef<std::optional<Outcome>(std::size_t, IdEncoder*, TableBatch::Column&)>;
  [[nodiscard]] Outcome convert(std::size_t rows, FunctionRef<ColumnCells(std::size_t)> cells,
                                TypedCells typed);

  [[nodiscard]] const TableBatch& batch() const { return batch_; }

 private:
  struct Values {
    Array<std::uint32_t> ids;
    Array<Decimal> numbers;
    Array<std::string_view> texts;
  };

  Outcome convert_column(std::size_t index, const ColumnCells& cells, IdEncoder* encoder);

  const TablePlan& plan_;
  const TableReading& reading_;
  NumberReader numbers_;
  std::vector<Values> values_;
  TableBatch batch_;
};

}  // namespace hibana
