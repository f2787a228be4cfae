#include "io/table/table_sample.hpp"

#include <algorithm>
#include <utility>

#include "hibana/io/decimal.hpp"
#include "io/row_end.hpp"
#include "io/table/row_splitter.hpp"
#include "io/table/written_numbers.hpp"

namespace hibana {
namespace {

constexpr std::size_t sample_bytes = std::size_t{1} << 21;

/// The sample as one separator would have it.
struct Reading {
  Reading(const TableSample& sample, Separator separator)
      : separator(separator), rows(split_lines(sample.lines, separator)), width(usual_width(rows)) {
    for (const SampleRow& row : rows) even_rows += width > 1 && row.cells.size() == width ? 1 : 0;
  }

  [[nodiscard]] bool explains_more_than(const Reading& other) const {
    return std::pair(even_rows, width > 2) > std::pair(other.even_rows, other.width > 2);
  }

  Separator separator;
  std::vector<SampleRow> rows;
  std::size_t width;
  std::size_t even_rows = 0;
};

/// Whether splitting at spaces leaves only numbers, as in `1 2\t3`, or shows a comma to be a
/// decimal one, as in `a b 1,5`.
bool spaces_explain(const SampleRow& row) {
  const auto& cells = row.cells;
  if (cells.size() < 2 || cells[0].contains(',') || cells[1].contains(',')) return false;
  return std::ranges::all_of(cells, looks_numeric) ||
         (cells.size() == 3 && cells[2].contains(',') && looks_numeric(cells[2]));
}

/// Names often hold spaces, so spaces win only on evidence against the other separator.
bool spaces_beat(const Reading& spaced, const Reading& other) {
  if (2 * other.even_rows <= other.rows.size()) return spaced.even_rows > other.even_rows;
  if (std::ranges::all_of(spaced.rows, spaces_explain)) return true;
  // As in `San+Jose,+CA Reno,+NV 4`, where only spaces set the number apart.
  const auto ends_with_other = [&](const SampleRow& row) {
    return row.cells[0].ends_with(spelling_of(other.separator));
  };
  return other.width > 2 && !is_numeric_field(other.rows, 2) && is_numeric_field(spaced.rows, 2) &&
         spaced.even_rows >= other.even_rows && std::ranges::none_of(spaced.rows, ends_with_other);
}

/// The last line of the row that starts with the first.
std::size_t last_line_of_row(std::span<const SampleLine> lines, const Quoting& quoting) {
  RowEnd end(quoting);
  for (const SampleLine& line : lines) {
    if (end.add(line.text) != Quote::open) break;
  }
  return end.lines() - 1;
}

}  // namespace

std::string place_of(const TextFile& file, const SampleLine& line) {
  return file.name + ":" + std::to_string(line.number) + ": ";
}

std::optional<char> take_separator_line(TextFile& file) {
  constexpr std::size_t longest_hint = 256;
  const std::string start = read_bytes(file, file.start, longest_hint);
  if (start.find_first_of("\r\n") >= longest_hint - 1) return std::nullopt;
  LineCursor lines(start);
  std::string_view hint = lines.next();
  if (hint.size() == 7 && hint.starts_with('"') && hint.ends_with('"')) hint = hint.substr(1, 5);
  if (hint.size() < 5 || !(hint.starts_with("sep=") || hint.starts_with("SEP=")) ||
      hint.find_first_not_of(hint[4], 4) != std::string_view::npos) {
    return std::nullopt;
  }
  file.start += lines.position();
  ++file.lines_before;
  return hint[4];
}

std::string_view TableSample::comment_above(std::uint64_t line) const {
  const auto below = std::ranges::lower_bound(comments, line, {}, &SampleLine::number);
  return below == comments.begin() ? "" : trim_blanks(below[-1].text).substr(1);
}

TableSample sample_file(const TextSource& source, std::size_t file) {
  TableSample sample;
  const Dialect usual;
  std::size_t bytes = 0;
  std::size_t leading_bytes = 0;
  read_head(source, file, [&](const NumberedLine& line) {
    if (trim_blanks(line.text).empty()) return true;
    const bool comment = is_comment(line.text, usual);
    if (comment && sample.lines.empty()) {
      // Of very many, the last is kept, since it may be the header.
      if (leading_bytes >= sample_bytes) sample.comments.pop_back();
      leading_bytes += sizeof(SampleLine) + line.text.size();
      sample.comments.push_back({std::string(line.text), line.number, line.end});
      return true;
    }
    (comment ? sample.comments : sample.lines)
        .push_back({std::string(line.text), line.number, line.end});
    bytes += line.text.size();
    return sample.lines.size() < sample_lines && bytes < sample_bytes;
  });
  return sample;
}

std::vector<SampleRow> split_lines(std::span<const SampleLine> lines, Separator separator) {
  std::vector<SampleRow> rows;
  RowSplitter splitter(separator);
  const Quoting quoting{std::string(spelling_of(separator)), {}, Escape::either};
  while (!lines.empty()) {
    const auto own = lines.first(last_line_of_row(lines, quoting) + 1);
    lines = lines.subspan(own.size());
    std::string text = own[0].text;
    for (const SampleLine& line : own.subspan(1)) (text += '\n') += line.text;
    splitter.split_loosely(text);
    const auto fields = splitter.fields();
    const auto kept = fields.first(std::min<std::size_t>(fields.size(), most_table_fields + 1));
    if (!kept.empty()) rows.push_back({{kept.begin(), kept.end()}, &own.front(), &own.back()});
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
  return parse_written(text, DecimalMark::point) || parse_written(cell, DecimalMark::comma);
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
  Reading best(sample, all_separators[0]);
  for (const Separator separator : std::span(all_separators).subspan(1)) {
    Reading next(sample, separator);
    if (separator == Separator::spaces ? spaces_beat(next, best) : next.explains_more_than(best)) {
      best = std::move(next);
    }
  }
  return best.separator;
}

}  // namespace hibana
