#include "aligner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "row_writer.hpp"

namespace hibana::cli {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 20;
constexpr std::size_t gap = 2;

/// The columns of a terminal that the text takes, worked out from how fmt pads it.
std::size_t display_width(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; })) return text.size();
  const std::size_t field = text.size();
  return field - (fmt::formatted_size("{:{}}", text, field) - text.size());
}

/// Calls `visit(column, text, numeric)` for each cell.
template <class Visit>
void for_each_held(std::string_view rows, Visit visit) {
  for (std::size_t column = 0; !rows.empty();) {
    const std::size_t end = rows.find_first_of("\t\n");
    const bool numeric = rows.starts_with(align_right);
    visit(column, rows.substr(0, end).substr(numeric ? 1 : 0), numeric);
    column = rows[end] == '\n' ? 0 : column + 1;
    rows.remove_prefix(end + 1);
  }
}

}  // namespace

Aligner::Aligner(const std::vector<std::string>& columns) : columns_(columns.size()) {
  for (const std::string& name : columns) held_ += name + '\t';
  held_.back() = '\n';
}

std::string Aligner::add(std::string_view rows) {
  held_ += rows;
  return held_.size() >= block_bytes ? flush() : std::string();
}

void Aligner::measure() {
  for_each_held(held_, [&](std::size_t index, std::string_view text, bool numeric) {
    Column& column = columns_[index];
    column.width = std::max(column.width, display_width(text));
    column.numeric |= numeric && !text.empty();
  });
}

std::string Aligner::flush() {
  measure();
  std::string out;
  std::size_t spaces = 0;  // owed before the next text, so that no line ends in them
  for_each_held(held_, [&](std::size_t index, std::string_view text, bool) {
    const Column& column = columns_[index];
    const std::size_t padding = column.width - display_width(text);
    if (column.numeric) spaces += padding;
    if (!text.empty()) out.append(std::exchange(spaces, 0), ' ').append(text);
    spaces += gap + (column.numeric ? 0 : padding);
    if (index + 1 == columns_.size()) {
      out += '\n';
      spaces = 0;
    }
  });
  held_.clear();
  return out;
}

}  // namespace hibana::cli
