#include "hibana/io/table_plan.hpp"

#include <algorithm>
#include <array>

#include "hibana/errors.hpp"
#include "io/table/decimal_mark.hpp"
#include "io/table/first_row.hpp"
#include "io/table/header.hpp"
#include "io/table/hidden_rows.hpp"
#include "io/table/parquet_table.hpp"
#include "io/table/row_splitter.hpp"
#include "io/table/table_sample.hpp"

namespace hibana {
namespace {

using namespace std::string_view_literals;

void start_after(TextFile& file, const SampleLine& line) {
  file.start = line.end;
  file.lines_before = line.number;
}

void refuse_other_formats(const TextFile& file, const TableSample& sample) {
  const SampleLine& first = sample.lines[0];
  const std::string_view text = trim_blanks(first.text);
  if (text.contains('\0')) {
    throw InputError(place_of(file, first) +
                     "the file is binary, or UTF-16 with no byte-order mark; save it as UTF-8 "
                     "text, or give --encoding");
  }
  constexpr std::array markup = {"{\""sv,      "[{"sv, "[["sv,   "<?xml"sv,
                                 "<graphml"sv, "<!"sv, "<html"sv};
  if (text == "{" || text == "[" ||
      std::ranges::any_of(markup, [&](auto start) { return text.starts_with(start); })) {
    throw InputError(place_of(file, first) + "the file is JSON, XML or HTML; save it as CSV");
  }
}

/// The first file with enough lines to show the layout, or failing that with any.
std::size_t leading_file(const TextSource& source) {
  for (const std::size_t least : {2U, 1U}) {
    for (std::size_t file = 0; file < source.files.size(); ++file) {
      if (sample_file(source, file).lines.size() >= least) return file;
    }
  }
  throw InputError(source.name + ": there are no rows");
}

Separator choose_separator(const TableSample& sample, Requests requests) {
  std::optional<Separator> of_one_column;
  for (const Separator separator : all_separators) {
    if (of_one_column && separator == Separator::spaces) break;
    const auto rows = split_lines(sample.lines, separator);
    const auto header = find_named_header(rows, requests);
    if (!header) continue;
    // `id,name` would also pass for one heading.
    if (rows[*header].cells.size() > 1) return separator;
    of_one_column = of_one_column.value_or(separator);
  }
  return of_one_column ? *of_one_column : guess_separator(sample);
}

/// The separator that the user or the files name.
std::optional<Separator> stated_separator(TextSource& source, std::optional<Separator> stated) {
  for (TextFile& file : source.files) {
    const auto hint = take_separator_line(file);
    if (!hint || stated) continue;
    try {
      stated = separator_named({&*hint, 1});
    } catch (const InputError& error) {
      throw InputError(file.name + ":1: " + error.what());
    }
  }
  return stated;
}

/// Rows above a header are skipped as its title, unless they could be data.
void skip_title(TablePlan& plan, const TextFile& file, SampleRows title, const SampleRow& header) {
  if (title.empty()) return;
  const auto could_be_data = [&](const SampleRow& row) {
    return row.cells.size() == header.cells.size() &&
           (row.cells.size() == 2 || std::ranges::any_of(row.cells, looks_numeric));
  };
  if (std::ranges::any_of(title, could_be_data)) {
    throw InputError(place_of(file, *header.line) +
                     "this looks like a header, but there are rows above it; put a header first");
  }
  plan.notices.push_back(place_of(file, *header.line) + "skipping the title above this header");
}

/// A header that lacks the usual names.
std::optional<std::size_t> find_unnamed_header(SampleRows rows, Requests requests, bool stated) {
  const std::size_t title = title_rows(rows);
  if (stated || has_unnamed_header(rows.subspan(title), requests)) return title;
  return find_header_below_notes(rows, requests);
}

/// Moves past the header, which is the first row, and any rule under it. Returns the other rows.
SampleRows start_after_header(TextFile& file, SampleRows rows) {
  const std::size_t last = rows.size() > 1 && is_rule(rows[1].line->text) ? 1 : 0;
  start_after(file, *rows[last].last_line);
  return rows.subspan(last + 1);
}

/// The row that holds the headings. If a comment holds them, it sets them instead.
std::optional<std::size_t> find_header(TablePlan& plan, const TextFile& file,
                                       const TableSample& sample, SampleRows rows,
                                       Requests requests, std::optional<bool> stated) {
  if (stated == false) return std::nullopt;
  if (const auto named = find_named_header(rows, requests)) return named;
  if (const auto unnamed = find_unnamed_header(rows, requests, false)) return unnamed;
  plan.headings = headings_in_comment(sample.heading_comment, plan.dialect.separator,
                                      usual_width(rows), requests);
  if (!plan.headings.empty()) return std::nullopt;
  const bool unchecked = requests.size() > 1 && requests[0].kind == CellKind::id &&
                         requests[1].kind == CellKind::id && !requests[0].checked;
  return find_unnamed_header(
      rows, requests,
      stated || (unchecked && heads_table_of_names(plan, file, rows.subspan(title_rows(rows)))));
}

/// Sets the headings and the width, and returns the rows that hold data.
SampleRows take_header(TablePlan& plan, TextFile& file, const TableSample& sample, SampleRows rows,
                       Requests requests, std::optional<bool> stated) {
  const auto header = find_header(plan, file, sample, rows, requests, stated);
  if (header) {
    skip_title(plan, file, rows.first(*header), rows[*header]);
    plan.headings = rows[*header].cells;
    if (!stated && plan.headings.size() == 2 && first_row_recurs(rows.subspan(*header))) {
      plan.notices.push_back(place_of(file, *rows[*header].line) +
                             "taking this line as the header, though its words are also ids");
    }
  }
  const std::size_t width = header ? plan.headings.size() : usual_width(rows);
  if (width > most_table_fields) {
    throw InputError(file.name + ": rows have more than the limit of " +
                     std::to_string(most_table_fields) + " fields");
  }
  plan.width = static_cast<std::uint32_t>(width);
  return header ? start_after_header(file, rows.subspan(*header)) : rows;
}

/// The header of a further part: one that would pass in the first, or the same words again.
std::optional<std::size_t> find_repeated_header(const TablePlan& plan, SampleRows rows,
                                                Requests requests) {
  if (rows.empty()) return std::nullopt;
  if (const auto header = find_named_header(rows, requests)) return header;
  const auto& first = rows[title_rows(rows)].cells;
  return find_unnamed_header(
      rows, requests,
      std::ranges::is_permutation(first, plan.headings, {}, heading_key, heading_key));
}

/// Another part may repeat the header or leave it out, but may not change it.
void take_repeated_header(TablePlan& plan, TextFile& file, const TableSample& sample,
                          Requests requests, std::optional<Separator> stated) {
  const auto rows =
      split_lines(sample.lines, stated ? *stated : choose_separator(sample, requests));
  const auto header = find_repeated_header(plan, rows, requests);
  const auto headings = header ? rows[*header].cells
                               : headings_in_comment(sample.heading_comment, plan.dialect.separator,
                                                     plan.width, requests);
  if (!headings.empty() && !same_headings(headings, plan.headings)) {
    throw InputError((header ? place_of(file, *rows[*header].line) : file.name + ": ") +
                     "the header differs from the first part's; give all parts the same columns");
  }
  if (!header) return;
  skip_title(plan, file, SampleRows(rows).first(*header), rows[*header]);
  start_after_header(file, SampleRows(rows).subspan(*header));
}

}  // namespace

std::string TablePlan::label(std::uint32_t field) const {
  return headings.empty() ? "column " + std::to_string(field + 1) : headings[field];
}

TablePlan plan_table(TextSource source, const std::vector<ColumnRequest>& usual,
                     const TableOptions& options) {
  const std::vector<ColumnRequest> requests = with_choices(usual, options, source.name);
  TablePlan plan;
  plan.source = std::move(source);
  plan.source.longest_line = longest_table_line;
  plan.rejects = options.rejects;
  plan.dialect.decimal = options.decimal;
  plan.dialect.grouped = options.decimal.has_value();
  if (plan.source.is_parquet()) {
    plan_parquet_table(plan, requests);
    return plan;
  }
  const auto separator = stated_separator(plan.source, options.separator);
  const std::size_t leader = leading_file(plan.source);
  TextFile& file = plan.source.files[leader];
  const TableSample sample = sample_file(plan.source, leader);
  refuse_other_formats(file, sample);

  plan.dialect.separator = separator ? *separator : choose_separator(sample, requests);
  const auto rows = split_lines(sample.lines, plan.dialect.separator);
  if (rows.empty()) throw InputError(plan.source.name + ": there are no rows");
  const SampleRows data = take_header(plan, file, sample, rows, requests, options.header);
  assign_columns(plan, data, requests);
  plan.names_columns = names_required(plan.headings, requests);
  notice_hidden_rows(plan, file, sample);
  for (std::size_t index = 0; index < plan.source.files.size(); ++index) {
    if (index == leader) continue;
    const TableSample head = sample_file(plan.source, index);
    if (options.header != false) {
      take_repeated_header(plan, plan.source.files[index], head, requests, separator);
    }
    notice_hidden_rows(plan, plan.source.files[index], head);
  }
  settle_decimal_mark(plan, data);
  return plan;
}

TablePlan plan_table(const std::string& path, const std::vector<ColumnRequest>& requests,
                     const TableOptions& options) {
  return plan_table(plan_input(path, options.encoding), requests, options);
}

}  // namespace hibana
