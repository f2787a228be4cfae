#include "files/csv_header.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "files/csv_syntax.hpp"
#include "hibana/errors.hpp"
#include "io/table/header.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana::detail {
namespace {

/// One row, split at one separator, taken for the header.
struct Candidate {
  CsvLayout layout;
  std::size_t exact = 0;  ///< Columns whose heading is their very name.
  std::uint64_t end = 0;
  std::uint64_t line = 0;
  std::string fault;

  [[nodiscard]] auto merit() const {
    return std::tuple(fault.empty(), layout.fields.size(), exact, layout.most);
  }
};

std::vector<std::uint32_t> fields_where(std::span<const Cell> headings, auto matches) {
  std::vector<std::uint32_t> fields;
  for (std::uint32_t field = 0; field < headings.size(); ++field) {
    if (matches(headings[field].text)) fields.push_back(field);
  }
  return fields;
}

std::string lack_of(const std::string& name, std::span<const Cell> headings) {
  constexpr std::size_t most_listed = 12;
  std::string cause = "there is no column " + excerpt(name) + "; the header has ";
  for (std::size_t field = 0; field < std::min(headings.size(), most_listed); ++field) {
    cause += (field > 0 ? ", " : "") + excerpt(headings[field].text);
  }
  return cause + (headings.size() > most_listed ? " and more" : "");
}

void match_columns(Candidate& header, std::span<const Cell> headings,
                   const std::vector<std::string>& names) {
  const auto is_a_name = [&](std::string_view text) { return std::ranges::contains(names, text); };
  for (const std::string& name : names) {
    auto fields = fields_where(headings, [&](std::string_view text) { return text == name; });
    header.exact += fields.empty() ? 0 : 1;
    if (fields.empty()) {
      // A name with a unit must not match a heading with another.
      const std::string key = name.find_first_of("([") == name.npos ? heading_key(name) : "";
      fields = fields_where(headings, [&](std::string_view text) {
        return trim_blanks(text) == name ||
               (!key.empty() && heading_key(text) == key && !is_a_name(text));
      });
    }
    if (fields.size() == 1 && !std::ranges::contains(header.layout.fields, fields[0])) {
      header.layout.fields.push_back(fields[0]);
    } else if (header.fault.empty()) {
      header.fault = fields.size() > 1
                         ? "several headings could be " + excerpt(name) + "; rename one"
                         : lack_of(name, headings);
    }
  }
  for (const Cell& heading : headings) {
    ++header.layout.most;
    if (heading.kind != Cell::Kind::blank) header.layout.least = header.layout.most;
    header.layout.padded |= trim_blanks(heading.text) != heading.text && !is_a_name(heading.text);
  }
}

/// The best header at this separator, or nothing if the file has no rows.
std::optional<Candidate> find_header(const TextFile& file, const std::vector<std::string>& names,
                                     char separator) {
  std::optional<Candidate> best;
  RowLines lines({.file = &file}, csv_quoting(file, separator));
  CsvSplitter splitter(separator);
  for (std::size_t titles = 0; titles <= most_title_rows && lines.begin_row();) {
    if (trim_blanks(lines.line()).empty()) continue;
    Candidate row{.layout = {.separator = separator}};
    bool is_title = false;
    try {
      const auto cells = splitter.split(lines, false);
      match_columns(row, cells, names);
      is_title = fields_where(cells, [](auto text) { return !text.empty(); }).size() <= 1;
      // With one column, a title cannot be told from a row.
      if (titles > 0 && row.layout.least < 2) row = *best;
    } catch (const BadRow& bad) {
      row.fault = bad.cause;
    }
    row.end = lines.end();
    row.line = lines.number();
    if (!row.fault.empty()) row.fault.insert(0, lines.place());
    if (!best || row.merit() > best->merit()) best = row;
    if (best->fault.empty() || !is_title) break;
    ++titles;
  }
  return best;
}

}  // namespace

CsvLayout take_csv_header(TextFile& file, const std::vector<std::string>& names, char separator) {
  std::optional<Candidate> best;
  for (const char each : separator == 0 ? std::string(",\t;|") : std::string{separator}) {
    auto header = find_header(file, names, each);
    if (!header) return {};
    if (!best || header->merit() > best->merit()) best = std::move(header);
    if (best->fault.empty() && best->exact == names.size()) break;
  }
  if (!best->fault.empty()) throw InputError(best->fault);
  file.start = best->end;
  file.lines_before = best->line;
  return best->layout;
}

}  // namespace hibana::detail
