#include "hibana/io/table_rows.hpp"

#include "io/row_blocks.hpp"
#include "io/slice_meter.hpp"
#include "io/table/header.hpp"
#include "io/table/hidden_rows.hpp"
#include "io/table/non_rows.hpp"
#include "io/table/other_header.hpp"
#include "io/table/parquet_table.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana {
namespace {

/// But for headers in other words.
bool passes_for_row(const TablePlan& plan, std::string_view text) {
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

/// A quick test: no header starts with a digit, or ends with two.
bool may_be_header(std::string_view text) {
  return text.size() > 2 && !is_ascii_digit(text[0]) &&
         !std::ranges::all_of(text.substr(text.size() - 2), is_ascii_digit);
}

}  // namespace

bool is_table_row(const TablePlan& plan, std::string_view text) {
  if (plan.source.is_parquet()) return true;
  if (!passes_for_row(plan, text)) return false;
  if (!may_be_header(text)) return true;
  RowSplitter splitter(plan.dialect.separator);
  splitter.split_loosely(text);
  return other_header(plan, text, splitter.fields()) != Repeat::same;
}

void read_written_rows(const TablePlan& plan, std::size_t part, std::size_t parts,
                       const LineVisitor& visit) {
  RowSplitter splitter(plan.dialect.separator);
  OtherHeaders headers(plan);
  const auto is_header = [&](std::string_view row) {
    if (!may_be_header(row)) return false;
    splitter.split_loosely(row);
    return headers.judge(row, splitter.fields()) == Repeat::same;
  };
  for (const FileSlice& slice : slices_of(plan.source, part, parts)) {
    RowBlocks blocks(slice, plan.source.longest_line, quoting_of(plan, *slice.file));
    BackslashPairs pairs(*slice.file, plan.source.longest_line);
    SliceMeter meter(slice);
    for (auto block = meter.next_of(blocks); !block.empty(); block = meter.next_of(blocks)) {
      const bool has_backslash = block.contains('\\');
      for (RowCursor rows(block, blocks.quoting()); !rows.done();) {
        const std::string_view row = rows.next();
        if (!passes_for_row(plan, row) || is_header(row)) continue;
        visit(has_backslash ? pairs.in_standard_form(blocks.quoting(), row) : row);
      }
    }
  }
}

void read_loose_rows(const TablePlan& plan, const std::function<bool(const LooseRow&)>& visit,
                     std::size_t most) {
  if (plan.source.is_parquet()) return read_loose_parquet_rows(plan, visit);
  const Separator separator = plan.dialect.separator;
  const bool may_break = separator == Separator::comma || separator == Separator::semicolon;
  for (const TextFile& file : plan.source.files) {
    const Quoting quoting = may_break ? quoting_of(plan, file) : Quoting();
    RowSplitter splitter(plan, file);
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
