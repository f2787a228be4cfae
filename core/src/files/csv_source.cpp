// A row belongs to the partition in which its first line starts. Only the text before a line can
// say whether it lies inside a quoted field, so a quick first job finds what each partition does to
// an open and to a closed quote, and the driver chains those.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "files/csv_header.hpp"
#include "files/csv_syntax.hpp"
#include "hibana/context.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana::detail {
namespace {

struct CsvPlan {
  TextSource source;
  Columns columns;
  std::vector<CsvLayout> layouts;         ///< For each file.
  std::vector<Boolean> starts_in_quotes;  ///< For each partition.
};

/// Whether a quote is open after a partition, for one that was closed or open before it.
using QuoteChange = std::array<bool, 2>;

Yield scan_quotes(Task& task, const CsvPlan& plan) {
  const auto slices = slices_of(plan.source, static_cast<std::size_t>(task.partition()),
                                static_cast<std::size_t>(task.partitions()));
  if (slices.empty()) return Yield::of(QuoteChange{false, true});
  const FileSlice& last = slices.back();
  if (last.end == FileSlice::to_the_end) return Yield::of(QuoteChange{false, false});
  const char separator =
      plan.layouts[static_cast<std::size_t>(last.file - plan.source.files.data())].separator;
  QuoteChange open{false, last.begin > 0};
  LineBlocks blocks(last, longest_text_line);
  for (auto block = blocks.next(); !block.empty(); block = blocks.next()) {
    task.stop_if_cancelled();
    if (!block.contains('"')) continue;
    for (LineCursor lines(block); !lines.done();) {
      const std::string_view line = lines.next();
      const bool first = ends_in_quotes(line, open[0], separator);
      open = {first, open[0] == open[1] ? first : ends_in_quotes(line, open[1], separator)};
    }
  }
  return Yield::of(open);
}

std::vector<Boolean> find_open_quotes(Context& context, const CsvPlan& plan, int partitions) {
  std::vector<Boolean> open{{false}};
  if (partitions == 1) return open;
  const auto nothing = [](Task&, Sink) {};
  run_action(make_node(context, "csv_file", partitions, Stream::bind(nothing)), "find_quotes",
             Produce::bind(fn<scan_quotes>, plan), false, [&](std::vector<Parcel> result) {
               open.push_back({std::move(result.at(0)).take<QuoteChange>()[open.back().value]});
             });
  return open;
}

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
  const auto read_slice = [&](RowLines& lines, std::size_t file, bool follows, CellsVisitor show) {
    const CsvLayout& layout = plan.layouts[file];
    bool open = follows && plan.starts_in_quotes[static_cast<std::size_t>(task.partition())].value;
    CsvSplitter splitter(layout.separator);
    std::vector<Cell> cells(layout.fields.size());
    while (lines.begin_row()) {
      if (open) {
        open = ends_in_quotes(lines.line(), true, layout.separator);
        continue;
      }
      const auto fields = splitter.split(lines, layout.padded);
      if (is_empty_row(fields, layout, plan.columns)) continue;
      check_width(fields, layout);
      for (std::uint32_t column = 0; column < cells.size(); ++column) {
        cells[column] = fields[layout.fields[column]];
        cells[column].column = column;
      }
      show(cells);
    }
  };
  read_rows(task, plan.source, plan.columns, read_slice, visit);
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

RowSource csv_source(Context& context, const std::string& path, Columns columns, int partitions,
                     const CsvOptions& options) {
  check_columns(columns);
  if (options.separator != 0) check_separator(options.separator);
  CsvPlan plan{.source = plan_text(path), .columns = std::move(columns)};
  const auto& names = plan.columns.names;
  for (TextFile& file : plan.source.files) {
    plan.layouts.push_back(options.header ? take_csv_header(file, names, options.separator)
                                          : layout_in_order(names.size(), options.separator));
  }
  plan.starts_in_quotes = find_open_quotes(context, plan, partitions);
  return RowSource::bind(fn<read_csv>, std::move(plan));
}

}  // namespace hibana::detail
