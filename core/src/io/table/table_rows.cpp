#include "hibana/io/table_rows.hpp"

#include <algorithm>
#include <cctype>

#include "io/row_blocks.hpp"
#include "io/table/parquet_table.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana {

bool is_table_row(const TablePlan& plan, std::string_view text) {
  if (plan.source.is_parquet()) return true;
  if (text.empty()) return false;
  const auto is_word_at = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  const std::size_t start = text[0] == '"' ? 1 : 0;
  const bool like_header = !plan.headings.empty() &&
                           text.substr(start).starts_with(plan.headings[0]) &&
                           !is_word_at(start + plan.headings[0].size());
  if (is_comment(text, plan.dialect)) return false;
  if (is_word_at(start) && !like_header) return true;
  RowSplitter splitter(plan.dialect.separator);
  splitter.split_loosely(text);
  return !splitter.fields().empty() && !std::ranges::equal(splitter.fields(), plan.headings);
}

void read_written_rows(const TablePlan& plan, std::size_t part, std::size_t parts,
                       const LineVisitor& visit) {
  for (const FileSlice& slice : slices_of(plan.source, part, parts)) {
    RowBlocks blocks(slice, plan.source.longest_line, quoting_of(plan.dialect));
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
  const Quoting quoting = may_break ? quoting_of(plan.dialect) : Quoting();
  RowSplitter splitter(separator);
  for (const TextFile& file : plan.source.files) {
    const auto show = [&](const NumberedRow& row) {
      splitter.split_loosely(row.text, most);
      return splitter.fields().empty() || visit({file, row.line, row.text, splitter.fields()});
    };
    if (!walk_rows(file, plan.source.longest_line, quoting, show)) return;
  }
}

}  // namespace hibana
