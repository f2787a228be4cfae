#include "hibana/io/table_plan.hpp"

#include <algorithm>
#include <array>

#include "hibana/errors.hpp"
#include "hibana/io/backslashes.hpp"
#include "io/table/decimal_mark.hpp"
#include "io/table/file_top.hpp"
#include "io/table/header.hpp"
#include "io/table/hidden_rows.hpp"
#include "io/table/parquet_table.hpp"
#include "io/table/row_splitter.hpp"
#include "io/table/table_sample.hpp"

namespace hibana {
namespace {

using namespace std::string_view_literals;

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
  for (TextFile& each : plan.source.files) {
    plan_escapes(each, options.backslash_escapes, spelling_of(plan.dialect.separator),
                 longest_table_line);
  }
  const auto rows = split_lines(sample.lines, plan.dialect.separator);
  if (rows.empty()) throw InputError(plan.source.name + ": there are no rows");
  const SampleRows data = take_top(plan, file, sample, rows, requests, options.header);
  assign_columns(plan, data, requests);
  plan.names_columns = names_required(plan.headings, requests);
  notice_hidden_rows(plan, file, sample);
  for (std::size_t index = 0; index < plan.source.files.size(); ++index) {
    if (index == leader) continue;
    const TableSample head = sample_file(plan.source, index);
    take_further_top(plan, plan.source.files[index], head, requests, options.header,
                     separator ? *separator : choose_separator(head, requests));
    notice_hidden_rows(plan, plan.source.files[index], head);
  }
  settle_decimal_mark(plan, data);
  // A pair such as `source,target` is a row if the caller knows both, and otherwise it says so.
  const bool is_checked = requests.size() == 2 && requests[0].checked;
  if (is_checked || options.header == false) plan.columns[0].names.clear();
  return plan;
}

TablePlan plan_table(const std::string& path, const std::vector<ColumnRequest>& requests,
                     const TableOptions& options) {
  return plan_table(plan_input(path, options.encoding), requests, options);
}

}  // namespace hibana
