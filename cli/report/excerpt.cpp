#include "report/excerpt.hpp"

#include <array>
#include <cmath>
#include <ranges>

namespace hibana::cli {
namespace {

/// A route of a million hops would otherwise be most of the page.
constexpr std::size_t longest_cell = 2000;

/// Takes what is before the first `end` that is outside quotes, or else all.
std::string_view take_until(std::string_view& text, char end, Format format) {
  const bool has_quotes = format == Format::csv || format == Format::json;
  std::size_t at = 0;
  for (bool quoted = false; at < text.size() && (quoted || text[at] != end); ++at) {
    if (has_quotes && text[at] == '"') quoted = !quoted;
    if (format == Format::json && text[at] == '\\') ++at;
  }
  const std::string_view taken = text.substr(0, at);
  text.remove_prefix(std::min(at + 1, text.size()));
  return taken;
}

/// A cell without its quotes, and without the `escape` before each quote or `escape` inside.
std::string unquoted(std::string_view cell, char escape) {
  if (!cell.starts_with('"')) return std::string(cell);
  std::string text;
  for (std::size_t at = 1; at + 1 < cell.size(); ++at) {
    if (cell[at] == escape && (cell[at + 1] == '"' || cell[at + 1] == escape)) ++at;
    text += cell[at];
  }
  return text;
}

std::string spelt(std::monostate /*none*/) { return {}; }
std::string spelt(std::string_view text) { return std::string(text); }
std::string spelt(std::int64_t number) { return std::to_string(number); }
std::string spelt(double number) {
  if (std::isinf(number)) return number > 0 ? "inf" : "-inf";
  std::array<char, longest_number> digits{};
  return {digits.data(), write_real(digits.data(), number)};
}
std::string spelt(Rounded cost) { return spelt(cost.value); }

}  // namespace

void Excerpt::add(std::span<const Piece> pieces) {
  for (const Piece& piece : pieces) {
    std::string_view rows(piece.data(), piece.size());
    if (format_ == Format::xlsx || format_ == Format::parquet) {
      add_typed(rows);
      continue;
    }
    while (!rows.empty()) {
      const std::string_view row = take_until(rows, format_ == Format::json ? '}' : '\n', format_);
      if (rows_++ < most_rows) add_row(row);
    }
  }
}

void Excerpt::add_typed(std::string_view rows) {
  for_each_cell(rows, headings_.size(), [&](std::size_t column, auto value) {
    rows_ += column == 0 ? 1 : 0;
    if (rows_ <= most_rows) add_cell(spelt(value));
  });
}

void Excerpt::add_row(std::string_view row) {
  for (std::size_t left = headings_.size(); left > 0; --left) {
    if (format_ == Format::json) {
      take_until(row, ':', format_);
      const std::string_view value = take_until(row, ',', format_);
      add_cell(value == "null" ? "" : unquoted(value, '\\'));
    } else if (format_ == Format::csv) {
      add_cell(unquoted(take_until(row, ',', format_), '"'));
    } else if (format_ == Format::table) {
      if (row.starts_with(align_right)) row.remove_prefix(1);
      add_cell(take_until(row, '\t', format_));
    } else {
      add_cell(left == 1 ? row : take_until(row, ' ', format_));
    }
  }
}

void Excerpt::add_cell(std::string_view text) {
  if (text.size() <= longest_cell) {
    cells_.emplace_back(text);
    return;
  }
  std::size_t cut = longest_cell;
  while (cut > 0 && (text[cut] & 0xc0) == 0x80) --cut;
  cells_.emplace_back(std::string(text.substr(0, cut)) + "…");
}

JsonText Excerpt::json() const { return table_json(headings_, cells_, rows_); }

JsonText table_json(std::span<const Heading> headings, std::span<const JsonText> cells,
                    std::uint64_t rows) {
  const auto column = [](const Heading& heading) {
    return JsonText::object(
        {{"name", heading.name}, {"numeric", heading.content != Content::text}});
  };
  const auto row = [](const auto& values) { return JsonText::each(values); };
  return JsonText::object(
      {{"columns", JsonText::each(headings, column)},
       {"rows", JsonText::each(cells | std::views::chunk(std::ssize(headings)), row)},
       {"count", rows}});
}

}  // namespace hibana::cli
