#include "hibana/io/table_reader.hpp"

#include "hibana/errors.hpp"
#include "io/row_blocks.hpp"
#include "io/slice_meter.hpp"
#include "io/table/bad_rows.hpp"
#include "io/table/batch_converter.hpp"
#include "io/table/cell_grid.hpp"
#include "io/table/parquet_table.hpp"

namespace hibana {
namespace {

/// Turns blocks of rows into batches, reusing its buffers.
class BlockParser {
 public:
  BlockParser(const TablePlan& plan, const TableReading& reading)
      : grid_(plan), converter_(plan, reading) {}

  void enter(const TextFile& file) { grid_.enter(file); }

  Outcome parse(std::string_view block) {
    // An empty row passes for regular and fails to convert, so only the general way has a verdict.
    if (grid_.cut_regular(block) && convert()) return {};
    if (grid_.cut_needlessly_quoted(block) && convert()) return {};
    return grid_.cut_any(block).and_then([this] { return convert(); });
  }

  [[nodiscard]] const TableBatch& batch() const { return converter_.batch(); }

 private:
  Outcome convert() {
    return converter_.convert(grid_.rows(),
                              [this](std::size_t column) { return grid_.cells(column); });
  }

  CellGrid grid_;
  BatchConverter converter_;
};

void find_bad_lines(const TablePlan& plan, const TableReading& reading, BadRowVisitor visit) {
  BlockParser parser(plan, reading);
  const auto has_fault = [&](std::string_view block) {
    reset_encoders(reading);
    return !parser.parse(block);
  };
  for (std::size_t file = 0; file < plan.source.files.size(); ++file) {
    const auto judge = [&](const NumberedRow& row) {
      const Outcome parsed = parser.parse({row.text.data(), row.extent.end - row.extent.begin});
      if (!parsed) visit({file, row.line, row.extent, row.text, parsed.error()});
      return true;
    };
    const TextFile& text = plan.source.files[file];
    parser.enter(text);
    walk_rows(text, plan.source.longest_line, quoting_of(plan, text), judge, has_fault);
  }
}

}  // namespace

void find_bad_rows(const TablePlan& plan, const TableReading& reading, BadRowVisitor visit) {
  if (plan.source.is_parquet()) return find_bad_parquet_rows(plan, reading, visit);
  find_bad_lines(plan, reading, visit);
}

void read_table(const TablePlan& plan, std::size_t part, std::size_t parts,
                const TableReading& reading, const std::function<void(const TableBatch&)>& visit) {
  if (plan.source.is_parquet()) return read_parquet_table(plan, part, parts, reading, visit);
  BlockParser parser(plan, reading);
  try {
    for (const FileSlice& slice : slices_of(plan.source, part, parts)) {
      parser.enter(*slice.file);
      RowBlocks blocks(slice, plan.source.longest_line, quoting_of(plan, *slice.file));
      SliceMeter meter(slice);
      for (auto block = meter.next_of(blocks); !block.empty(); block = meter.next_of(blocks)) {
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
