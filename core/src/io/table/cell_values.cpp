// Most cells are numbers of up to eight characters. Such a cell is loaded as one 64-bit word and
// converted with three multiplications and no loop; any other cell takes the general route.

#include "io/table/cell_values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "hibana/io/table_reader.hpp"
#include "io/table/decimal_mark.hpp"
#include "io/table/written_numbers.hpp"
#include "io/utf8.hpp"

namespace hibana {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;

bool fits_a_word(std::string_view cell) { return cell.size() - 1 < sizeof(std::uint64_t); }

/// A byte for each character, in which a digit is its value, after leading zeros that fill it up.
std::uint64_t load_digits(std::string_view cell) {
  std::uint64_t word = 0;
  std::memcpy(&word, cell.data(), sizeof word);
  return (word ^ ('0' * each_byte)) << (8 * (sizeof word - cell.size()));
}

/// Zero if every byte is below ten. Otherwise its lowest bit is in the first byte that is not.
std::uint64_t non_digits(std::uint64_t word) {
  return (word | (word + (0x76 * each_byte))) & (0x80 * each_byte);
}

/// Joins digits into pairs, pairs into fours, and fours into eight.
std::uint32_t value_of(std::uint64_t word) {
  word = ((word * ((10 << 8) + 1)) >> 8) & 0x00FF'00FF'00FF'00FF;
  word = ((word * ((100 << 16) + 1)) >> 16) & 0x0000'FFFF'0000'FFFF;
  return static_cast<std::uint32_t>((word * ((std::uint64_t{10'000} << 32) + 1)) >> 32);
}

bool read_short(std::string_view cell, std::uint32_t& code, char /*mark*/) {
  const std::uint64_t word = load_digits(cell);
  code = value_of(word);
  return non_digits(word) == 0 && (cell[0] != '0' || cell.size() == 1);
}

/// Reads digits with at most one `mark`. The members are set one by one, since building a whole
/// `Decimal` and copying it stalls the processor.
bool read_short(std::string_view cell, Decimal& out, char mark) {
  const std::uint64_t word = load_digits(cell);
  const std::uint64_t others = non_digits(word);
  out.rounded = false;
  if (others == 0) {
    out.mantissa = value_of(word);
    out.scale = 0;
    return true;
  }
  const auto point = static_cast<unsigned>(std::countr_zero(others)) - 7;
  const std::uint64_t before = (std::uint64_t{1} << point) - 1;
  const std::uint64_t joined = ((word & before) << 8) | (word & (~before << 8));
  out.mantissa = value_of(joined);
  out.scale = static_cast<std::int32_t>(7 - (point / 8));
  return ((word >> point) & 0xFF) == static_cast<std::uint64_t>(mark ^ '0') &&
         non_digits(joined) == 0 && cell.size() > 1;
}

/// Converts short cells from `row` on, and returns the row of the first other one. As a function of
/// its own, with no calls, the loop keeps its constants in registers.
template <class Value>
[[gnu::noinline]] std::size_t read_short_run(const ColumnCells& column, std::size_t row, Value* out,
                                             char mark = 0) {
  const ColumnCells cells = column;
  for (; row < cells.rows; ++row) {
    const std::string_view cell = cells[row];
    if (!fits_a_word(cell) || !read_short(cell, out[row], mark)) break;
  }
  return row;
}

/// As `IdView(cell)`, with a short cut for plain text and for numbers of up to two words.
IdView id_in(std::string_view cell) {
  constexpr std::size_t word = sizeof(std::uint64_t);
  if (cell[0] > '9' || cell[0] < '-') return IdView::of_text(cell);
  if (cell.size() > word && cell.size() <= 2 * word && cell[0] != '0') {
    const std::uint64_t high = load_digits(cell.substr(0, cell.size() - word));
    const std::uint64_t low = load_digits(cell.substr(cell.size() - word));
    if ((non_digits(high) | non_digits(low)) == 0) {
      return IdView::of_number((value_of(high) * powers_of_ten[word]) + value_of(low));
    }
  }
  return IdView(cell);
}

std::unexpected<std::string> missing(const TableColumn& column) {
  return std::unexpected("the " + column.role + " is missing; fill it in or remove the row");
}

bool is_readable(std::string_view cell) {
  // Plain ASCII, the usual case, is settled eight bytes at a time.
  std::uint64_t unusual = 0;
  for (std::size_t i = 0; i < cell.size(); i += sizeof unusual) {
    std::uint64_t word = 0;
    std::memcpy(&word, cell.data() + i, sizeof word);
    const std::size_t excess = sizeof word - std::min(sizeof word, cell.size() - i);
    unusual |= (word | (word - each_byte)) << (8 * excess);
  }
  return (unusual & (0x80 * each_byte)) == 0 || is_utf8_text(cell);
}

std::unexpected<std::string> unreadable(std::string_view cell, const TableColumn& column) {
  if (is_utf8(cell)) {
    return std::unexpected(column.role + " " + excerpt(cell) + " holds a NUL; remove it");
  }
  return std::unexpected(column.role + " " + excerpt(cell) + std::string(not_utf8));
}

}  // namespace

NumberReader::NumberReader(const TablePlan& plan) : plan_(plan), dialect_(plan.dialect) {
  if (plan.source.is_parquet() && !dialect_.decimal) dialect_.decimal = DecimalMark::point;
}

char NumberReader::mark() const { return dialect_.decimal ? character_of(*dialect_.decimal) : '0'; }

Outcome NumberReader::read(std::string_view cell, const TableColumn& column, Decimal& out) {
  cell = trim_blanks(cell);
  if (cell.empty()) {
    out = {};
    return column.kind == CellKind::number_or_zero ? Outcome() : missing(column);
  }
  if (!dialect_.decimal && has_mark(cell) && looks_numeric(cell))
    dialect_ = with_decimal_mark(plan_);
  const DecimalMark mark = dialect_.decimal.value_or(DecimalMark::point);
  const auto value = parse_written(cell, mark);
  if (!value) return std::unexpected(explain(cell, column));
  const DecimalMark other = other_than(mark);
  if (!dialect_.grouped && cell.contains(character_of(other)) && parse_written(cell, other)) {
    return std::unexpected(explain_doubt(column.role, cell));
  }
  if (value->scale < 0 && std::abs(value->to_double()) >= largest_table_number) {
    return std::unexpected(column.role + " " + excerpt(cell) +
                           " is past the limit of 1e30; use a larger unit");
  }
  out = *value;
  return {};
}

std::string NumberReader::explain(std::string_view cell, const TableColumn& column) const {
  const DecimalMark mark = dialect_.decimal.value_or(DecimalMark::point);
  const std::string fault = column.role + " " + excerpt(cell) + " is not a number";
  if (parse_written(cell, other_than(mark))) {
    return fault + " with a decimal " + (mark == DecimalMark::point ? "point" : "comma") +
           "; use one mark throughout the table, which --decimal can name";
  }
  std::string digits(cell);
  std::erase_if(digits, [](char c) { return c == ',' || c == '.' || c == ' '; });
  if (parse_decimal(digits)) return fault + "; write one decimal mark and no thousands separator";
  return fault + "; " + (column.cure.empty() ? "correct it or remove the row" : column.cure);
}

Outcome read_ids(ColumnCells cells, const TableColumn& column, IdEncoder& encoder,
                 std::uint32_t* out) {
  IdEncoder::Batch batch(encoder);
  for (std::size_t row = 0; (row = read_short_run(cells, row, out)) < cells.rows; ++row) {
    const std::string_view cell = cells.padded ? trim_blanks(cells[row]) : cells[row];
    if (cell.empty()) return missing(column);
    if (!is_readable(cell)) return unreadable(cell, column);
    batch.encode(id_in(cell), out[row]);
  }
  batch.finish();
  return {};
}

Outcome read_numbers(ColumnCells cells, const TableColumn& column, NumberReader& reader,
                     Decimal* out) {
  for (std::size_t row = 0; (row = read_short_run(cells, row, out, reader.mark())) < cells.rows;
       ++row) {
    if (auto read = reader.read(cells[row], column, out[row]); !read) return read;
  }
  return {};
}

Outcome read_texts(ColumnCells cells, const TableColumn& column, std::string_view* out) {
  for (std::size_t row = 0; row < cells.rows; ++row) {
    out[row] = cells.padded ? trim_blanks(cells[row]) : cells[row];
    if (!is_readable(out[row])) return unreadable(out[row], column);
  }
  return {};
}

}  // namespace hibana
