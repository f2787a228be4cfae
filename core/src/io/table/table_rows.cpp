#include "hibana/io/table_rows.hpp"

#include "io/row_blocks.hpp"
#include "io/table/header.hpp"
#include "io/table/hidden_rows.hpp"
#include "io/table/non_rows.hpp"
#include "io/table/parquet_table.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana {

bool is_table_row(const TablePlan& plan, std::string_view text) {
  if (plan.source.is_parquet()) return true;
  if (text.empty()) return false;
  if (is_comment(text, plan.dialect)) return false;
  const bool headed = !plan.headings.empty();
  const std::string_view start = text.substr(text[0] == '"' ? 1 : 0);
  if (!start.empty() && is_kept_in_key(start[0]) && !start.starts_with(byte_order_mark) &&
      !(headed && starts_with_heading(start, plan.headings[0]))) {
    return true;
  }
  RowSplitter splitter(plan.dialect.separator);
  splitter.split_loosely(text);
  const auto fields = splitter.fields();
  return !fields.empty() &&
         !(headed && (is_frame(text) || repeat_of(plan.headings, fields) == Repeat::same));
}

void read_written_rows(const TablePlan& plan, std::size_t part, std::size_t parts,
                       const LineVisitor& visit) {
  for (const FileSlice& slice : slices_of(plan.source, part, parts)) {
    RowBlocks blocks(slice, plan.source.longest_line, quoting_of(plan));
    for (auto block = blocks.next(); !block.empty(); block = blocks.next()) {
      for (RowCursor rows(block, blocks.quoting()); !rows.done();) {
        if (const std::string_view row = rows.next(); is_table_row(plan, row)) visit(row);
      }
    }
  }
}

void read_loose_rows(const TablePlan& plan, const std::function<bool(const LooseRow&)>& visit,
                     std::size_t most) {
  if (plan.source.is_parquet()) return read_loose_parquet_rows(plan, visit);
  const Separator separator = plan.dialect.separator;
  const bool may_break = separator == Separator::comma || separator == Separator::semicolon;
  const Quoting quoting = may_break ? quoting_of(plan) : Quoting();
  RowSplitter splitter(plan);
  for (const TextFile& file : plan.source.files) {
    const auto show = [&](std::string_view text, std::uint64_t line) {
      splitter.split_loosely(text, most);
      return splitter.fields().empty() || visit({file, line, text, splitter.fields()});
    };
    const auto show_rows = [&](const NumberedRow& row) {
      if (!joins_rows_by_dittos(plan, row.text)) return show(row.text, row.line);
      std::uint64_t line = row.line;
      for (LineCursor lines({row.text.data(), row.extent.end - row.extent.begin}); !lines.done();) {
        if (!show(lines.next(), line++)) return false;
      }
      return true;
    };
    if (!walk_rows(file, plan.source.longest_line, quoting, show_rows)) return;
  }
}

}  // namespace hibana
