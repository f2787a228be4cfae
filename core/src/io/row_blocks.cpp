#include "io/row_blocks.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace hibana {

RowBlocks::RowBlocks(const FileSlice& slice, std::uint64_t longest_line, Quoting quoting)
    : quoting_(std::move(quoting)), longest_row_(std::min(longest_line, longest_broken_row)) {
  if (quoting_.separator.empty() || slice.begin <= slice.file->start) {
    lines_.emplace(slice, longest_line);
    return;
  }
  // Any usual quote settles the matter, so a short look comes first where that is cheap.
  const std::uint64_t far = longest_row_ + 4;
  const std::uint64_t near = slice.file->seekable() ? std::min<std::uint64_t>(far, 1 << 14) : far;
  for (const std::uint64_t back : {near, far, slice.begin}) {
    const std::uint64_t from = slice.begin - std::min(slice.begin, back);
    lines_.emplace(FileSlice{slice.file, from, slice.end}, longest_line);
    if (find_row_start(slice.begin, from <= slice.file->start, back >= far)) return;
  }
}

/// Follows both states that the first line may start in, and moves to the first row from `begin`
/// on. False if they do not come to agree, and the open one is still possible.
bool RowBlocks::find_row_start(std::uint64_t begin, bool exact, bool far_enough) {
  std::array open = {false, !exact};
  bool always_open = true;
  for (auto block = lines_->next(); !block.empty(); block = lines_->next()) {
    if (offset() + block.size() <= begin && !block.contains('"')) continue;
    for (LineCursor lines(block); !lines.done();) {
      if (offset() + lines.position() >= begin) {
        if (open[0] != open[1] && !(always_open && far_enough)) return false;
        open[1] = open[0];
        if (!open[0]) {
          lines_->keep(lines.position());
          return true;
        }
      }
      const std::string_view line = lines.next();
      if (!line.contains('"')) continue;
      const bool first = quoting_.after(line, open[0]) == Quote::open;
      open = {first, open[0] == open[1] ? first : quoting_.after(line, open[1]) == Quote::open};
      always_open &= open[1];
    }
  }
  return true;
}

std::string_view RowBlocks::next() {
  std::string_view block = lines_->next();
  if (!quoting_.may_join(block)) return block;
  std::size_t length = 0;
  for (RowCursor rows(block, quoting_); !rows.done(); length = rows.position()) {
    const std::uint64_t lines_before = rows.lines();
    const bool too_long = rows.next().size() > longest_row_ && rows.lines() > lines_before + 1;
    if (rows.quote() == Quote::closed && !too_long) continue;
    if (length == 0) length = length_of_open_row(block);
    break;
  }
  lines_->keep(length);
  return block.substr(0, length);
}

/// Reads on until the block's first row ends. If it never does, gives the length of its first line.
std::size_t RowBlocks::length_of_open_row(std::string_view& block) {
  LineCursor first(block);
  first.next();
  for (std::size_t length = first.position(); length <= longest_row_;) {
    if (length == block.size()) block = lines_->extend();
    if (length == block.size()) break;
    const std::size_t before = length;
    for (LineCursor lines(block.substr(before)); !lines.done();) {
      const Quote quote = quoting_.after(lines.next(), true);
      length = before + lines.position();
      if (quote == Quote::open) continue;
      return quote == Quote::closed && length <= longest_row_ + 2 ? length : first.position();
    }
  }
  return first.position();
}

bool walk_rows(const TextFile& file, std::uint64_t longest_line, const Quoting& quoting,
               const std::function<bool(const NumberedRow&)>& visit,
               const std::function<bool(std::string_view)>& wanted) {
  std::uint64_t lines_before = file.lines_before;
  RowBlocks blocks({.file = &file}, longest_line, quoting);
  for (auto block = blocks.next(); !block.empty(); block = blocks.next()) {
    if (wanted && !wanted(block)) {
      lines_before += count_lines(block);
      continue;
    }
    RowCursor rows(block, quoting);
    while (!rows.done()) {
      NumberedRow row{{}, lines_before + rows.lines() + 1, {blocks.offset() + rows.position()}};
      row.text = rows.next();
      row.extent.end = blocks.offset() + rows.position();
      if (!visit(row)) return false;
    }
    lines_before += rows.lines();
  }
  return true;
}

}  // namespace hibana
