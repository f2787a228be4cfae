#include "io/table/file_top.hpp"

#include <algorithm>

#include "hibana/errors.hpp"
#include "io/table/first_row.hpp"
#include "io/table/non_rows.hpp"
#include "io/table/other_header.hpp"
#include "io/table/row_names.hpp"

namespace hibana {
namespace {

void start_after(TextFile& file, const SampleRow& row) {
  file.start = row.last_line->end;
  file.lines_before = row.last_line->number;
}

/// Rows above a header are skipped as its title, unless they could be data. Returns those below it.
SampleRows skip_header(TablePlan& plan, TextFile& file, SampleRows rows, std::size_t index) {
  const SampleRow& header = rows[index];
  const auto could_be_data = [&](const SampleRow& row) {
    return row.cells.size() == header.cells.size() &&
           (row.cells.size() == 2 || std::ranges::any_of(row.cells, looks_numeric));
  };
  if (std::ranges::any_of(rows.first(index), could_be_data)) {
    throw InputError(place_of(file, *header.line) +
                     "this looks like a header, but there are rows above it; put a header first");
  }
  if (index > 0) {
    plan.notices.push_back(place_of(file, *header.line) + "skipping the title above this header");
  }
  if (index + 1 < rows.size() && is_rule(rows[index + 1].line->text)) ++index;
  start_after(file, rows[index]);
  return rows.subspan(index + 1);
}

/// With no header to end it, a title must not start as a broken row would: with a number or an id.
SampleRows skip_bare_title(TablePlan& plan, TextFile& file, SampleRows rows, Requests requests) {
  const std::size_t title = title_rows(rows, plan.dialect.separator);
  const SampleRows data = rows.subspan(title);
  const auto could_be_row = [&](const SampleRow& row) {
    const std::string word = row.cells[0].substr(0, row.cells[0].find_first_of(" \t,;|:"));
    return looks_numeric(word) || std::ranges::any_of(data, [&](const SampleRow& below) {
             return std::ranges::contains(below.cells, word) ||
                    std::ranges::contains(below.cells, row.cells[0]);
           });
  };
  // In a list, one field is a whole row.
  if (title == 0 || std::ranges::count(requests, true, &ColumnRequest::required) < 2 ||
      std::ranges::any_of(rows.first(title), could_be_row)) {
    return rows;
  }
  plan.notices.push_back(place_of(file, *data[0].line) + "skipping the title above this row");
  start_after(file, rows[title - 1]);
  return data;
}

/// The first row's cells, with an empty heading for a column of row names.
std::vector<std::string> headings_of(const TablePlan& plan, const TextFile& file, SampleRows rows) {
  std::vector<std::string> headings = rows[0].cells;
  const RowNames names = row_names_in(rows, plan.dialect.separator);
  if (names == RowNames::possible) {
    throw InputError(place_of(file, *rows[0].line) +
                     "the rows have one field more than this header; add the missing heading, "
                     "which comes first if they start with row names, as from R");
  }
  if (names == RowNames::present) headings.emplace(headings.begin());
  return headings;
}

/// A header that lacks the usual names. It comes just after the title, if the caller is `sure`.
std::optional<std::size_t> find_unnamed_header(SampleRows rows, std::size_t title,
                                               Requests requests, bool sure) {
  if (sure || has_unnamed_header(rows.subspan(title), requests)) return title;
  return find_header_below_notes(rows, requests);
}

/// The row that holds the headings. If a comment holds them, it sets them instead.
std::optional<std::size_t> find_header(TablePlan& plan, const TextFile& file,
                                       const TableSample& sample, SampleRows rows,
                                       Requests requests, bool stated) {
  if (const auto named = find_named_header(rows, requests)) return named;
  const std::size_t title = title_rows(rows, plan.dialect.separator);
  if (const auto unnamed = find_unnamed_header(rows, title, requests, false)) return unnamed;
  const SampleRows body = rows.subspan(title);
  plan.headings = headings_in_comment(sample.comment_above(body[0].line->number),
                                      plan.dialect.separator, usual_width(body), requests);
  if (!plan.headings.empty()) return std::nullopt;
  const bool unchecked = requests.size() > 1 && requests[0].kind == CellKind::id &&
                         requests[1].kind == CellKind::id && !requests[0].checked;
  if (stated || (unchecked && heads_table_of_names(plan, file, body))) return title;
  return std::nullopt;
}

/// The header of a further part: one that would pass in the first, or the same words again.
std::optional<std::size_t> find_repeated_header(const TablePlan& plan, SampleRows rows,
                                                std::size_t title, Requests requests) {
  if (const auto header = find_named_header(rows, requests)) return header;
  return find_unnamed_header(
      rows, title, requests,
      std::ranges::is_permutation(rows[title].cells, plan.headings, {}, heading_key, heading_key));
}

}  // namespace

SampleRows take_top(TablePlan& plan, TextFile& file, const TableSample& sample, SampleRows rows,
                    Requests requests, std::optional<bool> stated) {
  const auto header = stated == false
                          ? std::nullopt
                          : find_header(plan, file, sample, rows, requests, stated.has_value());
  const SampleRows data =
      header ? skip_header(plan, file, rows, *header) : skip_bare_title(plan, file, rows, requests);
  if (header) {
    const SampleRows table = rows.subspan(*header);
    const std::string place = place_of(file, *table[0].line);
    plan.headings = headings_of(plan, file, table);
    if (plan.headings.size() > table[0].cells.size()) {
      plan.notices.push_back(place + "taking the first column, which has no heading, as row names");
    } else if (!stated && plan.headings.size() == 2 && first_row_recurs(table)) {
      plan.notices.push_back(place +
                             "taking this line as the header, though its words are also ids");
    }
  }
  const std::size_t width = header ? plan.headings.size() : usual_width(data);
  if (width > most_table_fields) {
    throw InputError(file.name + ": rows have more than the limit of " +
                     std::to_string(most_table_fields) + " fields");
  }
  plan.width = static_cast<std::uint32_t>(width);
  return data;
}

void take_further_top(TablePlan& plan, TextFile& file, const TableSample& sample, Requests requests,
                      std::optional<bool> stated, Separator separator) {
  const auto rows = split_lines(sample.lines, separator);
  if (rows.empty()) return;
  std::optional<std::size_t> header;
  if (stated != false) {
    const std::size_t title = title_rows(rows, separator);
    header = find_repeated_header(plan, rows, title, requests);
    const auto headings = header
                              ? headings_of(plan, file, SampleRows(rows).subspan(*header))
                              : headings_in_comment(sample.comment_above(rows[title].line->number),
                                                    plan.dialect.separator, plan.width, requests);
    if (!headings.empty() && !same_headings(headings, plan.headings) &&
        (separator != plan.dialect.separator ||
         !heads_same_columns(plan, std::vector<std::string_view>(std::from_range, headings)))) {
      throw InputError((header ? place_of(file, *rows[*header].line) : file.name + ": ") +
                       "the header differs from the first part's; give all parts the same columns");
    }
  }
  if (header) {
    skip_header(plan, file, rows, *header);
  } else if (separator == plan.dialect.separator) {
    skip_bare_title(plan, file, rows, requests);
  }
}

}  // namespace hibana
