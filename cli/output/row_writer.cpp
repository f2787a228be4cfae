#include "row_writer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "hibana/io/escape.hpp"

namespace hibana::cli {
namespace {

std::string prefix_of(Format format, bool first, const std::string& column) {
  // A JSON row starts with a comma, since it cannot know that it is the table's first.
  if (format == Format::json) return (first ? ",\n{\"" : ",\"") + escape_for_json(column) + "\":";
  if (first) return "";
  return format == Format::csv ? "," : format == Format::table ? "\t" : " ";
}

/// Whether every format writes the text as it is. Most ids are such.
bool is_simple(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return c > '%' && c < '\x7f' && c != ',' && c != '\\';
  });
}

}  // namespace

RowWriter::RowWriter(const RowFormat& format) : format_(format.format), terminal_(format.terminal) {
  for (const std::string& column : format.columns) {
    prefixes_.push_back(prefix_of(format_, prefixes_.empty(), column));
  }
}

RowWriter& RowWriter::text(std::string_view value) {
  if (is_simple(value)) return verbatim(value);
  switch (format_) {
    case Format::table:
      return verbatim(escape_for_terminal(value));
    case Format::csv:
      return verbatim(escape_for_csv(terminal_ ? escape_for_terminal(value) : value));
    case Format::json:
      return verbatim(escape_for_json(value));
    case Format::plain:
      return verbatim(value);
  }
  std::unreachable();
}

RowWriter& RowWriter::verbatim(std::string_view value) {
  char* out = begin_cell(value.size());
  if (format_ == Format::json) *out++ = '"';
  out = std::ranges::copy(value, out).out;
  if (format_ == Format::json) *out++ = '"';
  return end_cell(out);
}

template <std::floating_point T>
RowWriter& RowWriter::shortest(T value) {
  if (std::isnan(value)) return empty();
  if (std::isinf(value)) return number(value > 0 ? "inf" : "-inf");
  return end_cell(write_real(begin_number(longest_number), value));
}

RowWriter& RowWriter::real(double value) { return shortest(value); }

RowWriter& RowWriter::real(float value) { return shortest(value); }

RowWriter& RowWriter::number(std::string_view digits) {
  if (format_ == Format::json && (digits.empty() || digits.ends_with("inf"))) digits = "null";
  return end_cell(std::ranges::copy(digits, begin_number(digits.size())).out);
}

RowWriter& RowWriter::empty() { return number(""); }

std::vector<Piece> RowWriter::take() {
  if (column_ != 0) throw std::logic_error("a row of the table lacks cells");
  if (used_ > 0) close_piece();
  return std::exchange(closed_, {});
}

void RowWriter::grow(std::size_t needed) {
  // Once one piece has filled, the next will probably fill too.
  open_.resize(std::bit_ceil(std::max(needed, closed_.empty() ? 1024 : piece_bytes)));
}

void RowWriter::close_piece() {
  open_.resize(std::exchange(used_, 0));
  closed_.push_back(std::exchange(open_, {}));
}

}  // namespace hibana::cli
