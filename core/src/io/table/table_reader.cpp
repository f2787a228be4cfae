#include "hibana/io/table_reader.hpp"

#include <ranges>

#include "hibana/errors.hpp"
#include "io/line_blocks.hpp"
#include "io/table/bad_rows.hpp"
#include "io/table/batch_converter.hpp"
#include "io/table/cell_grid.hpp"

namespace hibana {
namespace {

/// Turns blocks of rows into batches, reusing its buffers.
class BlockParser {
 public:
  BlockParser(const TablePlan& plan, const TableReading& reading)
      : grid_(plan), converter_(plan, reading) {}

  Outcome parse(std::string_view block) {
    // An empty row passes for regular and fails to convert, so only the general way has a verdict.
    if (grid_.cut_regular(block) && convert()) return {};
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
  for (const auto [index, file] : std::views::enumerate(plan.source.files)) {
    std::uint64_t line = file.lines_before;
    LineBlocks blocks({.file = &file}, plan.source.longest_line);
    for (auto block = blocks.next(); !block.empty(); block = blocks.next()) {
      reset_encoders(reading);
      const bool good = parser.parse(block).has_value();
      for (LineCursor lines(block); !lines.done();) {
        const std::size_t start = lines.position();
        const std::string_view text = lines.next();
        ++line;
        if (good) continue;
        if (const Outcome row = parser.parse(block.substr(start, lines.position() - start)); !row) {
          const Stretch bytes{blocks.offset() + start, blocks.offset() + lines.position()};
          visit({static_cast<std::size_t>(index), line, bytes, text, row.error()});
        }
      }
    }
  }
}

}  // namespace

void find_bad_rows(const TablePlan& plan, const TableReading& reading, BadRowVisitor visit) {
  find_bad_lines(plan, reading, visit);
}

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
