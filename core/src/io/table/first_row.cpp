#include "io/table/first_row.hpp"

#include <algorithm>
#include <map>

#include "io/row_blocks.hpp"
#include "io/table/header.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana {
namespace {

bool has_digit(std::string_view text) { return text.find_first_of("0123456789") != text.npos; }

/// Headings have no digits, but for a last one as in `person1`, and look unlike the ids below.
bool could_be_heading(SampleRows rows, std::size_t field) {
  const std::string_view word = rows[0].cells[field];
  if (word.empty()) return false;
  const std::string_view stem = word.substr(0, word.size() - 1);
  const auto is_alike = [&](const SampleRow& row) {
    const std::string_view cell = field < row.cells.size() ? row.cells[field] : std::string_view();
    return word.size() == 1 ? cell.size() == 1 : has_digit(word) && cell.starts_with(stem);
  };
  return !has_digit(stem) && (!has_digit(word) || word.ends_with('1') || word.ends_with('2')) &&
         std::ranges::none_of(rows.subspan(1), is_alike);
}

bool recurs_in_table(const TablePlan& plan, const std::vector<std::string>& first) {
  const auto words = std::span(first).first(2);
  const auto mentions = [&](std::string_view text) {
    // A word's own quotes are doubled in the file.
    return std::ranges::any_of(words, [&](std::string_view word) {
      return text.contains(word.substr(0, word.find('"')));
    });
  };
  RowSplitter splitter(plan.dialect.separator);
  const auto lacks_words = [&](const NumberedRow& row) {
    if (!mentions(row.text) || is_comment(row.text, plan.dialect)) return true;
    splitter.split_loosely(row.text);
    const auto fields = splitter.fields();
    return std::ranges::equal(fields, first) ||
           std::ranges::find_first_of(fields, words) == fields.end();
  };
  return !std::ranges::all_of(plan.source.files, [&](const TextFile& file) {
    return walk_rows(file, plan.source.longest_line, quoting_of(plan, file), lacks_words, mentions);
  });
}

/// Whether three rows in four have an id that another row has.
bool share_ids(SampleRows rows) {
  std::map<std::string_view, int> uses;
  for (const SampleRow& row : rows) {
    for (const std::string& cell : row.cells) ++uses[cell];
  }
  const auto sharing = std::ranges::count_if(rows, [&](const SampleRow& row) {
    return std::ranges::any_of(row.cells, [&](const std::string& cell) { return uses[cell] > 1; });
  });
  return 4 * sharing >= 3 * std::ssize(rows);
}

}  // namespace

bool heads_table_of_names(TablePlan& plan, const TextFile& file, SampleRows rows) {
  const auto& first = rows[0].cells;
  if (rows.size() < 2 || first.size() < 2 || std::ranges::any_of(first, looks_numeric) ||
      !could_be_heading(rows, 0) || !could_be_heading(rows, 1) || first_row_recurs(rows) ||
      recurs_in_table(plan, first)) {
    return false;
  }
  const SampleRows others = rows.subspan(1);
  const auto has_digits_below = [&](std::size_t field) {
    return std::ranges::all_of(others, [&](const SampleRow& row) {
      return field < row.cells.size() && has_digit(row.cells[field]);
    });
  };
  if (others.size() > 1 && has_digits_below(0) && has_digits_below(1)) return true;
  const std::string place = place_of(file, *rows[0].line);
  if (share_ids(others) || rows.size() > sample_lines / 2) {
    throw InputError(place + excerpt(rows[0].line->text) +
                     " could be a header, as no other row has these names; give --header yes or "
                     "--header no");
  }
  plan.notices.push_back(place + "taking this line as a row; if it is a header, give --header yes");
  return false;
}

}  // namespace hibana
