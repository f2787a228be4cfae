#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "files/csv_header.hpp"
#include "files/csv_syntax.hpp"
#include "hibana/context.hpp"
#include "hibana/io/backslashes.hpp"
#include "io/table/row_splitter.hpp"
#include "io/table/table_sample.hpp"

namespace hibana::detail {
namespace {

struct CsvPlan {
  TextSource source;
  Columns columns;
  std::vector<CsvLayout> layouts;  ///< For each file.
  bool decimal_comma = false;
};

bool is_filled(const Cell& field) { return !trim_blanks(field.text).empty(); }

/// Whether a row with nothing in it is to be skipped, since no value of the row type looks so.
bool is_empty_row(std::span<const Cell> fields, const CsvLayout& layout, const Columns& columns) {
  if (std::ranges::any_of(fields, is_filled)) return false;
  if (fields.size() < layout.least || layout.fields.empty()) return true;
  if (fields.size() == 1 && fields[0].kind == Cell::Kind::blank) {
    return columns.if_empty[0] != IfEmpty::missing;
  }
  return std::ranges::contains(columns.if_empty, IfEmpty::refuse);
}

void check_width(std::span<const Cell> fields, const CsvLayout& layout) {
  const auto surplus = fields.subspan(std::min<std::size_t>(layout.most, fields.size()));
  if (fields.size() >= layout.least && std::ranges::none_of(surplus, is_filled)) return;
  throw BadRow{fmt::format(
      "the row has {} fields, not {}; {}", fields.size(), layout.least,
      surplus.empty() ? "fill in the others" : "quote any field that holds the separator")};
}

void read_csv(const Task& task, RowVisitor visit, const CsvPlan& plan) {
  const auto read_slice = [&](RowLines& lines, std::size_t file, CellsVisitor show) {
    const CsvLayout& layout = plan.layouts[file];
    CsvSplitter splitter(layout.separator, plan.source.files[file], layout.fields);
    std::vector<Cell> cells(layout.fields.size());
    while (lines.begin_row()) {
      const auto fields = splitter.split(lines, layout.padded);
      if (is_empty_row(fields, layout, plan.columns)) continue;
      check_width(fields, layout);
      for (std::uint32_t column = 0; column < cells.size(); ++column) {
        cells[column] = fields[layout.fields[column]];
        cells[column].column = column;
        if (plan.decimal_comma) cells[column].size = with_decimal_comma;
      }
      show(cells);
    }
  };
  std::vector<Quoting> quotings;
  for (const auto& [file, layout] : std::views::zip(plan.source.files, plan.layouts)) {
    quotings.push_back(csv_quoting(file, layout.separator));
  }
  read_rows(task, plan.source, plan.columns, read_slice, visit, quotings);
}

CsvLayout layout_in_order(std::size_t columns, char separator) {
  const auto width = static_cast<std::uint32_t>(columns);
  std::vector<std::uint32_t> fields(columns);
  std::ranges::iota(fields, 0U);
  return {.separator = separator == 0 ? ',' : separator,
          .fields = std::move(fields),
          .least = width,
          .most = width};
}

}  // namespace

RowSource csv_source(Context& /*context*/, const std::string& path, Columns columns,
                     int /*partitions*/, const CsvOptions& options) {
  check_columns(columns);
  if (options.separator != 0) check_separator(options.separator);
  CsvPlan plan{.source = plan_text(path, options.encoding),
               .columns = std::move(columns),
               .layouts = {},
               .decimal_comma = options.decimal_comma};
  const auto& names = plan.columns.names;
  for (TextFile& file : plan.source.files) {
    const char hinted = take_separator_line(file).value_or(0);
    const char separator = options.separator != 0 ? options.separator : hinted;
    if (separator != 0) check_separator(separator);
    // The header is read by what is known so far, and shows how to weigh the rest.
    plan_escapes(file, options.backslash_escapes, {});
    plan.layouts.push_back(options.header ? take_csv_header(file, names, separator)
                                          : layout_in_order(names.size(), separator));
    plan_escapes(file, file.backslash_escapes, {&plan.layouts.back().separator, 1});
  }
  return RowSource::bind(fn<read_csv>, std::move(plan));
}

}  // namespace hibana::detail
