#include "io/row_blocks.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "io/row_end.hpp"

namespace hibana {
namespace {

/// `lines` are those of `blocks`, and are at the start of a row.
void skip_rows_before(std::uint64_t begin, RowBlocks& blocks, LineBlocks& lines) {
  for (auto block = blocks.next(); !block.empty(); block = blocks.next()) {
    if (blocks.offset() + block.size() <= begin) continue;
    RowCursor rows(block, blocks.quoting());
    while (blocks.offset() + rows.position() < begin) rows.next();
    lines.keep(rows.position());
    return;
  }
}

}  // namespace

RowBlocks::RowBlocks(const FileSlice& slice, std::uint64_t longest_line, Quoting quoting)
    : quoting_(std::move(quoting)), longest_row_(std::min(longest_line, longest_broken_row)) {
  if (quoting_.separator.empty() || slice.begin <= slice.file->start) {
    lines_.emplace(slice, longest_line);
    return;
  }
  // Any usual quote settles the matter, so a short look comes first where that is cheap.
  const std::uint64_t far = longest_row_ + 4;
  const std::uint64_t near = slice.file->seekable() ? std::min<std::uint64_t>(far, 1 << 14) : far;
  for (const std::uint64_t back : {near, far}) {
    const std::uint64_t from = slice.begin - std::min(slice.begin, back);
    lines_.emplace(FileSlice{slice.file, from, slice.end}, longest_line);
    if (find_row_start(slice.begin, from <= slice.file->start, back >= far)) return;
  }
  lines_.emplace(FileSlice{slice.file, 0, slice.end}, longest_line);
  skip_rows_before(slice.begin, *this, *lines_);
}

/// Follows both states that the first line may start in, and moves to the first row from `begin`
/// on. False if they do not come to agree, and the open one is still possible, or if a line that
/// `may_end_row` is not known to start one.
bool RowBlocks::find_row_start(std::uint64_t begin, bool exact, bool far_enough) {
  std::array open = {false, !exact};
  bool always_open = true;
  for (auto block = lines_->next(); !block.empty(); block = lines_->next()) {
    if (offset() + block.size() <= begin && !block.contains('"')) continue;
    for (LineCursor lines(block); !lines.done();) {
      const std::size_t start = lines.position();
      if (offset() + start >= begin) {
        if (open[0] != open[1] && !(always_open && far_enough)) return false;
        open[1] = open[0];
        if (!open[0]) {
          lines_->keep(start);
          return true;
        }
      }
      const std::string_view line = lines.next();
      if (!line.contains('"')) continue;
      if (may_end_row(quoting_, line, open[0]) || may_end_row(quoting_, line, open[1])) {
        if ((open[0] || open[1]) && quoting_.after(line, true) != Quote::stray) return false;
        lines_->keep(start);
        skip_rows_before(begin, *this, *lines_);
        return true;
      }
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

/// Reads on until the block's first row ends. If it never does, gives the length that it may have.
std::size_t RowBlocks::length_of_open_row(std::string_view& block) {
  RowEnd end(quoting_);
  std::size_t taken = 0;
  for (std::size_t length = 0; length <= longest_row_;) {
    if (length == block.size()) block = lines_->extend();
    if (length == block.size()) break;
    const std::size_t before = length;
    for (LineCursor lines(block.substr(before)); !lines.done();) {
      const Quote quote = end.add(lines.next());
      length = before + lines.position();
      if (end.takes_latest() && (taken == 0 || length <= longest_row_ + 2)) taken = length;
      if (quote != Quote::open) return taken;
    }
  }
  return taken;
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
