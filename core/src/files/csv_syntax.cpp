#include "files/csv_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/table/row_splitter.hpp"

namespace hibana::detail {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool is_padding(char c, char separator) { return is_blank(c) && c != separator; }

std::string_view after_padding(std::string_view text, char separator) {
  while (!text.empty() && is_padding(text.front(), separator)) text.remove_prefix(1);
  return text;
}

}  // namespace

bool ends_in_quotes(std::string_view line, bool in_quotes, char separator) {
  for (std::size_t quote = line.find('"'); quote != none; quote = line.find('"', quote + 1)) {
    if (in_quotes) {
      in_quotes = line.substr(quote).starts_with("\"\"");
      if (in_quotes) ++quote;
    } else {
      // A quote opens only at a field's start: in `5" nail` it is text.
      std::size_t start = quote;
      while (start > 0 && is_padding(line[start - 1], separator)) --start;
      in_quotes = start == 0 || line[start - 1] == separator;
    }
  }
  return in_quotes;
}

std::string_view CsvSplitter::whole_row(RowLines& lines) {
  if (!ends_in_quotes(lines.line(), false, separator_)) return lines.line();
  joined_.clear();
  do {
    joined_ += lines.line_with_ending();
    if (joined_.size() > longest_text_line || !lines.continue_row()) {
      throw BadRow{"a quote opens in this row and is never closed; close it"};
    }
  } while (ends_in_quotes(lines.line(), true, separator_));
  return joined_ += lines.line();
}

std::string_view CsvSplitter::take_quoted(std::string_view& rest) {
  const std::size_t close = closing_quote(rest);
  const std::string_view inside = rest.substr(1, close - 1);
  rest = after_padding(rest.substr(close + 1), separator_);
  if (!rest.empty() && rest.front() != separator_) {
    throw BadRow{
        fmt::format("column {}: {} follows the closing quote; quote the whole field and "
                    "double the quotes in it",
                    fields_.size() + 1, excerpt(rest))};
  }
  return unescape_quotes(inside, unescaped_);
}

std::span<const Cell> CsvSplitter::split(RowLines& lines, bool trim) {
  std::string_view rest = whole_row(lines);
  fields_.clear();
  unescaped_.clear();
  // Fields point into this buffer, so it must not move.
  unescaped_.reserve(rest.size());
  for (;; rest.remove_prefix(1)) {
    if (const auto start = after_padding(rest, separator_); start.starts_with('"')) {
      rest = start;
      fields_.push_back({.kind = Cell::Kind::text, .text = take_quoted(rest)});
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
