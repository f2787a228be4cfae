#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "files/row_reading.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/digits.hpp"
#include "hibana/io/escape.hpp"
#include "hibana/io/standard_csv.hpp"
#include "io/utf8.hpp"

namespace hibana::detail {
namespace {

/// Returns what is held back, which is as a rule the row that starts at `last`.
std::string pass_on(std::string_view rows, std::size_t last, const RowFormat& format,
                    ByteSink sink) {
  if (format.json) {
    sink(rows);
    return {};
  }
  StandardCsv csv(sink, std::string(1, format.separator));
  csv.write(rows.substr(0, last));
  csv.write(rows.substr(last));
  return csv.take_held();
}

}  // namespace

RowFormat csv_format(const std::string& folder, Columns columns, const CsvOptions& options) {
  check_columns(columns);
  const char separator = options.separator == 0 ? ',' : options.separator;
  check_separator(separator);
  return {.folder = folder,
          .columns = std::move(columns.names),
          .separator = separator,
          .header = options.header};
}

RowFormat json_lines_format(const std::string& folder, Columns columns) {
  check_columns(columns);
  return {.folder = folder, .columns = std::move(columns.names), .json = true};
}

CellWriter::CellWriter(const RowFormat& format, ByteSink sink) : format_(format), sink_(sink) {
  for (const std::string& name : format.columns) {
    const bool first = prefixes_.empty();
    prefixes_.push_back(format.json ? (first ? "{\"" : ",\"") + escape_for_json(name) + "\":"
                                    : std::string(first ? 0 : 1, format.separator));
  }
  if (!format.header) return;
  for (const std::string& name : format.columns) text(name);
  end_row();
}

void CellWriter::check_length() const {
  if (buffer_.size() - row_start_ > longest_text_line) {
    throw JobError(format_.folder + ": a row is longer than the limit of " +
                   std::to_string(longest_text_line) + " bytes; use save_as_binary_file");
  }
}

void CellWriter::begin_cell() {
  if (depth_ == 0) {
    buffer_ += prefixes_[column_++];
  } else if (buffer_.back() != '[') {
    check_length();
    buffer_ += ',';
  }
}

void CellWriter::null() {
  begin_cell();
  if (format_.json) buffer_ += "null";
}

void CellWriter::text(std::string_view value) {
  begin_cell();
  if (!is_utf8(value)) {
    throw JobError(format_.folder + ": column " + excerpt(format_.columns[column_ - 1]) + ": " +
                   excerpt(value) + " is not UTF-8; use save_as_binary_file for other bytes");
  }
  if (format_.json) {
    buffer_.append(1, '"').append(escape_for_json(value)).append(1, '"');
  } else {
    buffer_ += escape_for_csv(value, format_.separator);
  }
}

template <class Number>
void CellWriter::number(Number value) {
  begin_cell();
  std::array<char, longest_number> digits;
  if constexpr (std::integral<Number>) {
    buffer_.append(digits.data(), write_digits(digits.data(), value));
  } else if (std::isfinite(value)) {
    const std::string_view spelled(digits.data(), write_real(digits.data(), value));
    buffer_ += spelled;
    // Readers take -0 for an integer, and lose its sign.
    if (!spelled.contains('.') && !spelled.contains('e')) buffer_ += ".0";
  } else {
    buffer_ += std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
  }
}

void CellWriter::integer(std::int64_t value) { number(value); }

void CellWriter::natural(std::uint64_t value) { number(value); }

void CellWriter::real(float value) { number(value); }

void CellWriter::real(double value) { number(value); }

void CellWriter::boolean(bool value) {
  begin_cell();
  buffer_ += value ? "true" : "false";
}

void CellWriter::begin_list() {
  begin_cell();
  buffer_ += '[';
  ++depth_;
}

void CellWriter::end_list() {
  buffer_ += ']';
  --depth_;
}

void CellWriter::end_row() {
  if (format_.json) buffer_ += '}';
  check_length();
  buffer_ += '\n';
  column_ = 0;
  // What is held back is looked at again only when it has doubled.
  if (buffer_.size() >= worth_writing && std::bit_floor(buffer_.size()) > row_start_) {
    buffer_.replace(0, buffer_.size(), pass_on(buffer_, row_start_, format_, sink_));
  }
  row_start_ = buffer_.size();
}

void CellWriter::flush() {
  sink_(pass_on(buffer_, 0, format_, sink_));
  buffer_.clear();
  row_start_ = 0;
}

}  // namespace hibana::detail
