#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "files/row_reading.hpp"
#include "hibana/ascii.hpp"
#include "io/table/row_splitter.hpp"
#include "io/table/written_numbers.hpp"
#include "io/utf8.hpp"

namespace hibana::detail {
namespace {

using Kind = Cell::Kind;

std::string_view without_plus(std::string_view number) {
  return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

bool equal_in_any_case(std::string_view word, std::string_view lower) {
  return std::ranges::equal(word, lower, {}, lower_case);
}

/// `word`, with a decimal point and no groups if its cell has a decimal comma.
std::string_view in_plain_spelling(std::string_view word, const Cell& cell, std::string& room) {
  if (cell.kind != Kind::text || cell.size != with_decimal_comma) return without_plus(word);
  room = plain_spelling(word, DecimalMark::comma).value_or("?");
  return without_plus(room);
}

}  // namespace

void CellReader::refuse(const std::string& cause) const {
  throw BadRow{"column " + excerpt(columns_[next_[-1].column]) + ": " + cause};
}

void CellReader::refuse_as(std::string_view wanted) const {
  const Cell& cell = next_[-1];
  const bool nested = cell.kind == Kind::list || cell.kind == Kind::object;
  if (!nested && trim_blanks(cell.text).empty()) {
    refuse("the value is missing; fill it in, or read the column as a std::optional");
  }
  std::string found = cell.kind == Kind::text ? excerpt(cell.text) : std::string(cell.text);
  if (nested) found = cell.kind == Kind::list ? "a list" : "an object";
  refuse(fmt::format("{} is not {}; correct it or change the column's type", found, wanted));
}

bool CellReader::take_missing(bool wants_text) {
  const bool missing =
      next_->kind == Kind::missing || next_->kind == Kind::blank ||
      (next_->kind == Kind::text && !wants_text && trim_blanks(next_->text).empty());
  if (missing) ++next_;
  return missing;
}

std::string_view CellReader::text() {
  const Cell& cell = *next_++;
  if (cell.kind != Kind::text && cell.kind != Kind::blank) refuse_as("text");
  if (!is_utf8(cell.text))
    refuse(excerpt(cell.text) + " is not UTF-8; save the file as UTF-8, or name its `encoding`");
  return cell.text;
}

std::string_view CellReader::take_word(std::string_view wanted) {
  const std::string_view word = trim_blanks(next_++->text);
  if (word.empty()) refuse_as(wanted);
  return word;
}

template <class Integer>
Integer CellReader::whole(Integer least, Integer most) {
  std::string room;
  const Cell& cell = *next_;
  const std::string_view word = in_plain_spelling(take_word("a whole number"), cell, room);
  Integer value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  // Programs that hold all numbers as doubles write 5.0. But 5.000 could be five thousand.
  const std::string_view rest(end, word.end());
  if (error != std::errc() || value < least || value > most ||
      !(rest.empty() || rest == ".0" || rest == ".00")) {
    refuse_as(fmt::format("a whole number from {} to {}", least, most));
  }
  return value;
}

std::int64_t CellReader::integer(std::int64_t least, std::int64_t most) {
  return whole(least, most);
}

std::uint64_t CellReader::natural(std::uint64_t most) { return whole(std::uint64_t{0}, most); }

template <class Real>
Real CellReader::fraction() {
  std::string room;
  const Cell& cell = *next_;
  const std::string_view word = in_plain_spelling(take_word("a number"), cell, room);
  Real value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (end != word.end()) {
    if (!room.empty()) refuse_as("a number with a decimal comma");
    refuse_as(word.contains(',')
                  ? "a number with a decimal point (see `decimal_comma`) and no thousands separator"
                  : "a number");
  }
  if (error != std::errc()) {
    refuse_as(fmt::format("within the range of a {}", sizeof(Real) == 4 ? "float" : "double"));
  }
  return value;
}

void CellReader::real(float& value) { value = fraction<float>(); }

void CellReader::real(double& value) { value = fraction<double>(); }

bool CellReader::boolean() {
  const std::string_view word = take_word("true or false");
  if (word == "1" || equal_in_any_case(word, "true")) return true;
  if (word != "0" && !equal_in_any_case(word, "false")) refuse_as("true or false");
  return false;
}

std::size_t CellReader::list() {
  const Cell& cell = *next_++;
  if (cell.kind != Kind::list) refuse_as("a list");
  return cell.size;
}

}  // namespace hibana::detail
