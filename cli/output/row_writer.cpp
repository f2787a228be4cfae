#include "row_writer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "hibana/io/escape.hpp"

namespace hibana::cli {
namespace {

bool is_typed(Format format) { return format == Format::xlsx || format == Format::parquet; }

std::string prefix_of(Format format, bool first, const std::string& column) {
  // A JSON row starts with a comma, since it cannot know that it is the table's first.
  if (format == Format::json) return (first ? ",\n{\"" : ",\"") + escape_for_json(column) + "\":";
  if (first || is_typed(format)) return "";
  return format == Format::csv ? "," : format == Format::table ? "\t" : " ";
}

bool may_start_rule(char c) { return c == '-' || c == '+' || c == ':' || c == ';' || c == '|'; }

/// Whether every format writes the text as it is. Most ids are such.
bool is_simple(std::string_view text) {
  return !text.empty() && !may_start_rule(text.front()) && std::ranges::all_of(text, [](char c) {
    return c > '%' && c < '\x7f' && c != ',' && c != '\\';
  });
}

double widened(double value) { return value; }

/// The double that the float's text stands for: 0.1, not 0.10000000149.
double widened(float value) {
  std::array<char, longest_number> digits{};
  double wide = 0;
  std::from_chars(digits.begin(), std::to_chars(digits.begin(), digits.end(), value).ptr, wide);
  return wide;
}

}  // namespace

RowWriter::RowWriter(const RowFormat& format)
    : format_(format.format), terminal_(format.terminal), typed_(is_typed(format_)) {
  for (const std::string& column : format.columns) {
    prefixes_.push_back(prefix_of(format_, prefixes_.empty(), column));
  }
}

RowWriter& RowWriter::text(std::string_view value) {
  if (typed_) return tagged(CellTag::text, value.size(), value);
  if (is_simple(value)) return verbatim(value);
  switch (format_) {
    case Format::table:
      return verbatim(escape_for_terminal(value));
    case Format::csv:
      return verbatim(escape_for_csv(terminal_ ? escape_for_terminal(value) : value));
    case Format::json:
      return verbatim(escape_for_json(value));
    default:
      return verbatim(value);
  }
}

RowWriter& RowWriter::digits_as_text(std::int64_t number) {
  char* const cell = begin_cell(1 + sizeof(std::size_t) + digits_room);
  char* const digits = cell + 1 + sizeof(std::size_t);
  const auto size = static_cast<std::size_t>(write_digits(digits, number) - digits);
  *cell = static_cast<char>(CellTag::text);
  std::memcpy(cell + 1, &size, sizeof size);
  return end_cell(digits + size);
}

RowWriter& RowWriter::nearest_double(const Decimal& value) {
  constexpr std::int64_t largest_exact = std::int64_t{1} << 53;
  const bool rounded = std::abs(value.mantissa) > largest_exact &&
                       std::abs(value.trimmed().mantissa) > largest_exact;
  return tagged(rounded ? CellTag::rounded : CellTag::real, value.to_double());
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
  if (typed_) return tagged(CellTag::real, widened(value));
  if (std::isinf(value)) return number(value > 0 ? "inf" : "-inf");
  return end_cell(write_real(begin_number(longest_number), value));
}

RowWriter& RowWriter::real(double value) { return shortest(value); }

RowWriter& RowWriter::real(float value) { return shortest(value); }

RowWriter& RowWriter::number(std::string_view digits) {
  if (format_ == Format::json && (digits.empty() || digits.ends_with("inf"))) digits = "null";
  return end_cell(std::ranges::copy(digits, begin_number(digits.size())).out);
}

RowWriter& RowWriter::empty() {
  if (!typed_) return number("");
  char* out = begin_cell(1);
  *out = static_cast<char>(CellTag::empty);
  return end_cell(out + 1);
}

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
