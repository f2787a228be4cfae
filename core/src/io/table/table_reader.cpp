#include "hibana/io/table_reader.hpp"

#include <utility>

#include "hibana/errors.hpp"
#include "io/line_blocks.hpp"
#include "io/table/cell_grid.hpp"
#include "io/table/cell_values.hpp"

namespace hibana {
namespace {

/// Turns blocks of lines into batches, reusing its buffers.
class BlockParser {
 public:
  BlockParser(const TablePlan& plan, const TableReading& reading)
      : plan_(plan), reading_(reading), grid_(plan), values_(plan.columns.size()) {
    batch_.columns.resize(plan.columns.size());
  }

  Outcome parse(std::string_view block) {
    // An empty row passes for regular and fails to convert, so only the general way has a verdict.
    if (grid_.cut_regular(block) && convert()) return {};
    return grid_.cut_any(block).and_then([this] { return convert(); });
  }

  [[nodiscard]] const TableBatch& batch() const { return batch_; }

 private:
  struct Values {
    Array<std::uint32_t> ids;
    Array<Decimal> numbers;
    Array<std::string_view> texts;
  };

  template <class T>
  T* room_for_rows(Array<T>& buffer, std::span<const T>& view) const {
    if (buffer.size() < batch_.rows) buffer.resize(batch_.rows);
    view = {buffer.data(), batch_.rows};
    return buffer.data();
  }

  Outcome convert() {
    batch_.rows = grid_.rows();
    if (batch_.rows == 0) return {};
    std::size_t id_columns = 0;
    for (std::size_t index = 0; index < plan_.columns.size(); ++index) {
      const TableColumn& column = plan_.columns[index];
      IdEncoder* encoder =
          column.kind == CellKind::id ? reading_.encoders.at(id_columns++) : nullptr;
      if (!is_read(column)) continue;
      if (auto read = convert_column(index, encoder); !read) return read;
    }
    if (auto fault = reading_.check ? reading_.check(batch_) : std::nullopt) {
      return std::unexpected(std::move(*fault));
    }
    return {};
  }

  Outcome convert_column(std::size_t index, IdEncoder* encoder) {
    const TableColumn& column = plan_.columns[index];
    const ColumnCells cells = grid_.cells(index);
    Values& values = values_[index];
    TableBatch::Column& out = batch_.columns[index];
    switch (column.kind) {
      case CellKind::id:
        return read_ids(cells, column, *encoder, room_for_rows(values.ids, out.ids));
      case CellKind::number:
        return read_numbers(cells, column, room_for_rows(values.numbers, out.numbers));
      default:
        return read_texts(cells, column, room_for_rows(values.texts, out.texts));
    }
  }

  const TablePlan& plan_;
  const TableReading& reading_;
  CellGrid grid_;
  std::vector<Values> values_;
  TableBatch batch_;
};

/// Reads the table again from its start, counting lines, and throws for the first fault in it.
/// This keeps line numbers, and any agreement between parts, off the path of a good file.
void throw_first_fault(const TablePlan& plan, const TableReading& reading) {
  BlockParser parser(plan, reading);
  for (const TextFile& file : plan.source.files) {
    std::uint64_t line = file.lines_before;
    LineBlocks blocks({.file = &file}, plan.source.longest_line);
    for (auto block = blocks.next(); !block.empty(); block = blocks.next()) {
      for (IdEncoder* encoder : reading.encoders) *encoder = IdEncoder();
      const bool good = parser.parse(block).has_value();
      for (LineCursor lines(block); !lines.done();) {
        const std::size_t start = lines.position();
        lines.next();
        ++line;
        if (good) continue;
        if (const Outcome row = parser.parse(block.substr(start, lines.position() - start)); !row) {
          throw InputError(file.name + ":" + std::to_string(line) + ": " + row.error());
        }
      }
    }
  }
}

}  // namespace

void read_table(const TablePlan& plan, std::size_t part, std::size_t parts,
                const TableReading& reading, const std::function<void(const TableBatch&)>& visit) {
  BlockParser parser(plan, reading);
  try {
    for (const FileSlice& slice : slices_of(plan.source, part, parts)) {
      LineBlocks blocks(slice, plan.source.longest_line);
      for (auto block = blocks.next(); !block.empty(); block = blocks.next()) {
        if (const Outcome parsed = parser.parse(block); !parsed) {
          throw InputError(slice.file->name + ": " + parsed.error());
        }
        if (parser.batch().rows > 0) visit(parser.batch());
      }
    }
  } catch (const InputError&) {
    throw_first_fault(plan, reading);
    throw;
  }
}

}  // namespace hibana
