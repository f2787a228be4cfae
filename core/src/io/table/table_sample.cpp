#include "io/table/table_sample.hpp"

#include <algorithm>
#include <tuple>

#include "hibana/io/decimal.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana {
namespace {

constexpr std::size_t sample_lines = 200;
constexpr std::size_t sample_bytes = std::size_t{1} << 21;

/// How well a separator explains the sample. The members are in order of importance.
struct Fit {
  /// Rows of the usual width whose third cell, if they have one, is a number.
  std::size_t plausible_rows = 0;
  std::size_t even_rows = 0;
  int preference = 0;

  friend auto operator<=>(const Fit&, const Fit&) = default;
};

/// Names often hold spaces, so spaces lose a tie, unless they leave only numbers (`1 2\t3`) or
/// account for the commas (`a b 1,5`).
int preference_for(Separator separator, SampleRows rows, std::size_t width) {
  if (separator != Separator::spaces) return width > 2 ? 2 : 1;
  const bool explains_all = std::ranges::all_of(rows, [](const SampleRow& row) {
    return std::ranges::all_of(row.cells, looks_numeric) ||
           (row.cells.size() == 3 && row.cells[2].contains(',') && looks_numeric(row.cells[2]) &&
            !row.cells[0].contains(',') && !row.cells[1].contains(','));
  });
  const bool has_commas = std::ranges::any_of(
      rows, [](const SampleRow& row) { return row.cells[0].contains(','); });
  return explains_all && !has_commas ? 3 : 0;
}

Fit fit_of(const TableSample& sample, Separator separator) {
  const auto rows = split_lines(sample.lines, separator);
  const std::size_t width = usual_width(rows);
  if (width < 2) return {};
  Fit fit{.preference = preference_for(separator, rows, width)};
  // Splitting rightly can leave a third cell that is no number, as in `a,b,first link`. Splitting
  // wrongly at commas leaves spaces in the second cell as well.
  for (const SampleRow& row : rows) {
    if (row.cells.size() != width) continue;
    ++fit.even_rows;
    const bool clean = separator != Separator::spaces && !row.cells[1].contains(' ');
    if (width == 2 || looks_numeric(row.cells[2]) || clean) ++fit.plausible_rows;
  }
  return fit;
}

}  // namespace

TableSample sample_file(const TextSource& source, std::size_t file) {
  TableSample sample;
  const Dialect usual;
  std::size_t bytes = 0;
  read_head(source, file, [&](const NumberedLine& line) {
    if (trim_blanks(line.text).empty()) return true;
    const bool comment = is_comment(line.text, usual);
    if (comment && sample.lines.empty()) {
      sample.heading_comment = trim_blanks(line.text).substr(1);
      return true;
    }
    (comment ? sample.later_comments : sample.lines)
        .push_back({std::string(line.text), line.number, line.end});
    bytes += line.text.size();
    return sample.lines.size() < sample_lines && bytes < sample_bytes;
  });
  return sample;
}

std::vector<SampleRow> split_lines(std::span<const SampleLine> lines, Separator separator) {
  std::vector<SampleRow> rows;
  RowSplitter splitter(separator);
  for (const SampleLine& line : lines) {
    std::ignore = splitter.split(line.text);
    const auto fields = splitter.fields();
    const auto kept = fields.first(std::min<std::size_t>(fields.size(), most_table_fields + 1));
    if (!kept.empty()) rows.push_back({{kept.begin(), kept.end()}, &line});
  }
  return rows;
}

std::size_t usual_width(SampleRows rows) {
  const auto width_of = [](const SampleRow& row) { return row.cells.size(); };
  const auto commonest = std::ranges::max_element(rows, {}, [&](const SampleRow& row) {
    return std::ranges::count(rows, width_of(row), width_of);
  });
  return commonest == rows.end() ? 0 : width_of(*commonest);
}

bool looks_numeric(std::string_view cell) {
  if (cell.starts_with(',') || cell.ends_with(',')) return false;
  std::string text(cell);
  std::erase(text, ',');
  return parse_decimal(text).has_value();
}

bool is_numeric_field(SampleRows rows, std::size_t field) {
  std::size_t filled = 0;
  std::size_t numeric = 0;
  for (const SampleRow& row : rows) {
    if (field >= row.cells.size() || row.cells[field].empty()) continue;
    ++filled;
    numeric += looks_numeric(row.cells[field]) ? 1U : 0U;
  }
  return numeric > 0 && 2 * numeric >= filled;
}

Separator guess_separator(const TableSample& sample) {
  Separator best = Separator::comma;
  Fit best_fit;
  for (const Separator separator : all_separators) {
    if (const Fit fit = fit_of(sample, separator); fit > best_fit) {
      best = separator;
      best_fit = fit;
    }
  }
  return best;
}

}  // namespace hibana
