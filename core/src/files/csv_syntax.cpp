#include "files/csv_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/table/row_splitter.hpp"

namespace hibana::detail {
namespace {

std::string_view after_padding(std::string_view text, char separator) {
  while (!text.empty() && is_padding(text.front(), {&separator, 1})) text.remove_prefix(1);
  return text;
}

}  // namespace

Quoting csv_quoting(const TextFile& file, char separator) {
  return {.separator = {separator}, .escape = escape_in(file)};
}

CsvSplitter::CsvSplitter(char separator, const TextFile& file,
                         std::span<const std::uint32_t> needed)
    : separator_(separator),
      pairs_(file, longest_text_line, "set `backslash_escapes` to true for Spark's, or to false"),
      needed_(needed) {}

std::string_view CsvSplitter::take_quoted(std::string_view& rest, const Quoting& quoting,
                                          bool backslash) {
  const std::size_t close = Quoting::closing_quote(rest, backslash);
  if (close == std::string_view::npos) throw BadRow{"a quote is never closed; close it"};
  const std::string_view inside = rest.substr(1, close - 1);
  rest = after_padding(rest.substr(close + 1), separator_);
  if (!rest.empty() && rest.front() != separator_) {
    throw BadRow{
        fmt::format("column {}: {} follows the closing quote; quote the whole field and "
                    "double the quotes in it",
                    fields_.size() + 1, excerpt(rest))};
  }
  if (!inside.contains('\\')) return quoting.unescape(inside, backslash, unescaped_);
  return pairs_.unescape(quoting, inside, backslash, unescaped_,
                         std::ranges::contains(needed_, fields_.size()));
}

std::span<const Cell> CsvSplitter::split(const RowLines& lines, bool trim) {
  if (lines.leaves_quote_open()) {
    throw BadRow{
        "a quote opens in this row and is never closed at the end of a field, within the limit of "
        "16 MiB; close it"};
  }
  std::string_view rest = lines.line();
  const bool backslash = lines.quoting().uses_backslash(rest);
  fields_.clear();
  unescaped_.clear();
  // Fields point into this buffer, so it must not move.
  unescaped_.reserve(rest.size());
  for (;; rest.remove_prefix(1)) {
    if (const auto start = after_padding(rest, separator_); start.starts_with('"')) {
      rest = start;
      fields_.push_back(
          {.kind = Cell::Kind::text, .text = take_quoted(rest, lines.quoting(), backslash)});
    } else {
      std::string_view text(rest.begin(), std::ranges::find(rest, separator_));
      rest.remove_prefix(text.size());
      if (trim) text = trim_blanks(text);
      fields_.push_back(
          {.kind = text.empty() ? Cell::Kind::blank : Cell::Kind::text, .text = text});
    }
    if (rest.empty()) return fields_;
  }
}

}  // namespace hibana::detail
