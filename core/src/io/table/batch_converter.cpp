#include "io/table/batch_converter.hpp"

#include <utility>

namespace hibana {
namespace {

template <class T>
T* room_for(std::size_t rows, Array<T>& buffer, std::span<const T>& view) {
  if (buffer.size() < rows) buffer.resize(rows);
  view = {buffer.data(), rows};
  return buffer.data();
}

}  // namespace

BatchConverter::BatchConverter(const TablePlan& plan, const TableReading& reading)
    : plan_(plan), reading_(reading), numbers_(plan), values_(plan.columns.size()) {
  batch_.columns.resize(plan.columns.size());
}

Outcome BatchConverter::convert(std::size_t rows, FunctionRef<ColumnCells(std::size_t)> cells) {
  return convert(rows, cells, [](auto&&...) { return std::nullopt; });
}

Outcome BatchConverter::convert(std::size_t rows, FunctionRef<ColumnCells(std::size_t)> cells,
                                TypedCells typed) {
  batch_.rows = rows;
  if (rows == 0) return {};
  std::size_t id_columns = 0;
  for (std::size_t index = 0; index < plan_.columns.size(); ++index) {
    const TableColumn& column = plan_.columns[index];
    IdEncoder* encoder = column.kind == CellKind::id ? reading_.encoders.at(id_columns++) : nullptr;
    if (!is_read(column)) continue;
    auto read = typed(index, encoder, batch_.columns[index]);
    if (!read) read = convert_column(index, cells(index), encoder);
    if (!*read) return *read;
  }
  if (auto fault = reading_.check ? reading_.check(batch_) : std::nullopt) {
    return std::unexpected(std::move(*fault));
  }
  return {};
}

Outcome BatchConverter::convert_column(std::size_t index, const ColumnCells& cells,
                                       IdEncoder* encoder) {
  const TableColumn& column = plan_.columns[index];
  Values& values = values_[index];
  TableBatch::Column& out = batch_.columns[index];
  switch (column.kind) {
    case CellKind::id:
      return read_ids(cells, column, *encoder, room_for(cells.rows, values.ids, out.ids));
    case CellKind::number:
    case CellKind::number_or_zero:
      return read_numbers(cells, column, numbers_,
                          room_for(cells.rows, values.numbers, out.numbers));
    default:
      return read_texts(cells, column, room_for(cells.rows, values.texts, out.texts));
  }
}

}  // namespace hibana
