#include "files/row_reading.hpp"

#include <fmt/format.h>

#include <cctype>
#include <set>

#include "hibana/errors.hpp"
#include "io/utf8.hpp"

namespace hibana::detail {

void check_columns(const Columns& columns) {
  if (columns.names.size() != columns.if_empty.size() || columns.names.empty()) {
    throw InputError(fmt::format("the rows have {} columns, but {} names were given",
                                 columns.if_empty.size(), columns.names.size()));
  }
  std::set<std::string_view> seen;
  for (const std::string& name : columns.names) {
    if (name.empty() || !is_utf8_text(name) || !seen.insert(name).second) {
      throw InputError("the column name " + excerpt(name) + " is empty, repeated or not UTF-8");
    }
  }
}

void check_separator(char separator) {
  const bool punctuation = std::ispunct(static_cast<unsigned char>(separator)) != 0;
  if (separator != '\t' && (!punctuation || std::string_view("\".+-").contains(separator))) {
    throw InputError(excerpt({&separator, 1}) + " cannot separate fields; use a tab or a mark " +
                     "that is no quote and no part of a number");
  }
}

RowLines::RowLines(const FileSlice& slice)
    : slice_(slice),
      blocks_({.file = slice.file, .begin = slice.begin}, longest_text_line),
      number_(slice.file->lines_before) {}

bool RowLines::begin_row() {
  row_number_ = number_ + 1;
  return end_ < slice_.end && continue_row() && start_ < slice_.end;
}

bool RowLines::continue_row() {
  if (cursor_.done()) cursor_ = LineCursor(blocks_.next());
  if (cursor_.done()) return false;
  start_ = blocks_.offset() + cursor_.position();
  line_ = cursor_.next();
  end_ = blocks_.offset() + cursor_.position();
  ++number_;
  return true;
}

std::string RowLines::place() const {
  return fmt::format("{}:{}: ", slice_.file->name, row_number_);
}

void read_rows(const Task& task, const TextSource& source, const Columns& columns,
               SliceReader read_slice, RowVisitor visit) {
  const auto read = [&](const FileSlice& slice, RowLines& lines, bool keep) {
    const auto file = static_cast<std::size_t>(slice.file - source.files.data());
    read_slice(lines, file, slice.begin > 0, [&](std::span<const Cell> cells) {
      if (!keep) task.stop_if_cancelled();
      CellReader reader(cells, columns.names);
      visit(reader, keep);
    });
  };
  try {
    for (const FileSlice& slice : slices_of(source, static_cast<std::size_t>(task.partition()),
                                            static_cast<std::size_t>(task.partitions()))) {
      RowLines lines(slice);
      read(slice, lines, true);
    }
  } catch (const BadRow&) {
    for (const TextFile& file : source.files) {
      RowLines lines({.file = &file});
      try {
        read({.file = &file}, lines, false);
      } catch (const BadRow& first) {
        throw InputError(lines.place() + first.cause);
      }
    }
    throw InputError(source.name + ": a file changed while it was being read");
  }
}

}  // namespace hibana::detail
