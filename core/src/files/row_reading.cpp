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

RowLines::RowLines(const FileSlice& slice, Quoting quoting)
    : file_(*slice.file),
      blocks_(slice, longest_text_line, std::move(quoting)),
      meter_(slice),
      lines_before_(file_.lines_before) {}

bool RowLines::begin_row() {
  row_number_ = number() + 1;
  if (cursor_.done()) {
    lines_before_ = number();
    cursor_ = RowCursor(meter_.next_of(blocks_), blocks_.quoting());
    if (cursor_.done()) return false;
  }
  row_ = cursor_.next();
  return true;
}

std::string RowLines::place() const { return fmt::format("{}:{}: ", file_.name, row_number_); }

void read_rows(const Task& task, const TextSource& source, const Columns& columns,
               SliceReader read_slice, RowVisitor visit, std::span<const Quoting> quotings) {
  const auto index_of = [&](const FileSlice& slice) {
    return static_cast<std::size_t>(slice.file - source.files.data());
  };
  const auto open = [&](const FileSlice& slice) {
    return RowLines(slice, quotings.empty() ? Quoting() : quotings[index_of(slice)]);
  };
  const auto read = [&](const FileSlice& slice, RowLines& lines, bool keep) {
    read_slice(lines, index_of(slice), [&](std::span<const Cell> cells) {
      if (!keep) task.stop_if_cancelled();
      CellReader reader(cells, columns.names);
      visit(reader, keep);
    });
  };
  try {
    for (const FileSlice& slice : slices_of(source, static_cast<std::size_t>(task.partition()),
                                            static_cast<std::size_t>(task.partitions()))) {
      RowLines lines = open(slice);
      read(slice, lines, true);
    }
  } catch (const BadRow&) {
    for (const TextFile& file : source.files) {
      RowLines lines = open({.file = &file});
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
