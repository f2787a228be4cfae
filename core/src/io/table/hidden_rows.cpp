#include "io/table/hidden_rows.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "io/quote_scan.hpp"
#include "io/table/header.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana {
namespace {

constexpr std::string_view skipping = "skipping lines that start with # or % as comments";

constexpr std::array<std::string_view, 14> error_values = {
    "#N/A",    "#REF!",  "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!",   "#NULL!",
    "#SPILL!", "#CALC!", "#ERROR!", "#NV",     "#N/D",   "#BEZUG!", "#WERT!"};

bool is_error_value(std::string_view cell) { return std::ranges::contains(error_values, cell); }

bool has_given_notice(const TablePlan& plan) {
  return std::ranges::any_of(plan.notices,
                             [](const std::string& notice) { return notice.contains(skipping); });
}

/// A quote that is not closed is text.
std::vector<std::string> cells_of(const TablePlan& plan, std::string_view line) {
  RowSplitter splitter(plan.dialect.separator);
  splitter.split_loosely(line);
  const auto fields = splitter.fields() | std::views::take(plan.width + 1);
  return {fields.begin(), fields.end()};
}

bool has_lone_quote(std::string_view line, std::string_view separator) {
  for (std::size_t at = line.find('"'); at != line.npos; at = line.find('"', at + 1)) {
    if (starts_field(line.substr(0, at), separator) && ends_field(line.substr(at + 1), separator)) {
      return true;
    }
  }
  return false;
}

bool has_shape_of_row(const TablePlan& plan, std::span<const std::string> cells) {
  const auto fits = [&](const TableColumn& column) {
    if (!column.field || column.kind == CellKind::text || column.kind == CellKind::unread) {
      return true;
    }
    return *column.field < cells.size() &&
           (column.kind == CellKind::id || looks_numeric(cells[*column.field]));
  };
  // Where separators show empty fields, a row may leave out its last ones.
  const bool has_width = plan.dialect.separator == Separator::spaces ? cells.size() == plan.width
                                                                     : cells.size() <= plan.width;
  return has_width && std::ranges::all_of(plan.columns, fits);
}

/// The first cell of a comment that has the shape of a row, or that is a spreadsheet's error.
std::optional<std::string> hidden_id(const TablePlan& plan, std::string_view comment) {
  comment = trim_blanks(comment);
  if (comment.size() < 2 || !is_comment(comment, Dialect()) || is_blank(comment[1])) {
    return std::nullopt;
  }
  const auto cells = cells_of(plan, comment);
  const bool hides = is_error_value(cells[0]) ||
                     (has_shape_of_row(plan, cells) && !same_headings(cells, plan.headings));
  return hides ? std::optional(cells[0]) : std::nullopt;
}

}  // namespace

void notice_hidden_rows(TablePlan& plan, const TextFile& file, const TableSample& sample) {
  if (!plan.rejects.empty() || has_given_notice(plan)) return;
  for (const SampleLine& line : sample.comments) {
    if (line.number <= file.lines_before) continue;
    if (const auto id = hidden_id(plan, line.text); id && !is_error_value(*id)) {
      plan.notices.push_back(file.name + ":" + std::to_string(line.number) + ": " +
                             std::string(skipping) + "; quote " + excerpt(*id) + " if it is an id");
      return;
    }
  }
}

std::optional<std::string> hidden_row_fault(const TablePlan& plan, std::string_view comment) {
  const auto id = hidden_id(plan, comment);
  if (id && is_error_value(*id)) {
    return "the row starts with the spreadsheet error " + *id + "; correct it or remove the row";
  }
  if (!id || has_given_notice(plan)) return std::nullopt;
  return "this could be a row or a comment; quote " + excerpt(*id) +
         " if it is an id, or put a space after the " + id->front();
}

bool joins_rows_by_dittos(const TablePlan& plan, std::string_view row) {
  const std::size_t end = row.find_last_of("\r\n");
  if (end == row.npos) return false;
  const std::string_view first_line = row.substr(0, row.find_first_of("\r\n"));
  if (!has_lone_quote(first_line, spelling_of(plan.dialect.separator))) return false;
  const auto first = cells_of(plan, first_line);
  if (first.size() < 2 || !std::ranges::contains(first, "\"")) return false;
  const auto last = cells_of(plan, row.substr(end + 1));
  return has_shape_of_row(plan, first) && has_shape_of_row(plan, last) &&
         (last.size() == plan.width || (last.size() > 1 && std::ranges::contains(last, "\"")));
}

}  // namespace hibana
