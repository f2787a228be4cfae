#include "io/table/hidden_rows.hpp"

#include <algorithm>

#include "io/table/header.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana {
namespace {

constexpr std::string_view skipping = "skipping lines that start with # or % as comments";

bool has_given_notice(const TablePlan& plan) {
  return std::ranges::any_of(plan.notices,
                             [](const std::string& notice) { return notice.contains(skipping); });
}

/// The first cell of a comment that has the shape of a row.
std::optional<std::string> hidden_id(const TablePlan& plan, std::string_view comment) {
  comment = trim_blanks(comment);
  if (comment.size() < 2 || !is_comment(comment, Dialect()) || is_blank(comment[1])) {
    return std::nullopt;
  }
  const SampleLine line{.text = std::string(comment)};
  const auto rows = split_lines({&line, 1}, plan.dialect.separator);
  if (rows.empty()) return std::nullopt;
  const auto& cells = rows[0].cells;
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
  if (!has_width || !std::ranges::all_of(plan.columns, fits) ||
      same_headings(cells, plan.headings)) {
    return std::nullopt;
  }
  return cells[0];
}

}  // namespace

void notice_hidden_rows(TablePlan& plan, const TextFile& file, const TableSample& sample) {
  if (has_given_notice(plan)) return;
  for (const SampleLine& line : sample.comments) {
    if (line.number <= file.lines_before) continue;
    if (const auto id = hidden_id(plan, line.text)) {
      plan.notices.push_back(file.name + ":" + std::to_string(line.number) + ": " +
                             std::string(skipping) + "; quote " + excerpt(*id) + " if it is an id");
      return;
    }
  }
}

std::optional<std::string> hidden_row_fault(const TablePlan& plan, std::string_view comment) {
  if (has_given_notice(plan)) return std::nullopt;
  return hidden_id(plan, comment).transform([](const std::string& id) {
    return "this could be a row or a comment; quote " + excerpt(id) +
           " if it is an id, or put a space after the " + id[0];
  });
}

}  // namespace hibana
