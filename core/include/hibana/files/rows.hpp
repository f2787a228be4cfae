#pragma once

// The operators that read and write CSV and JSON lines.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hibana/files/row_types.hpp"
#include "hibana/plan/output.hpp"

namespace hibana {

struct CsvOptions {
  /// By default a comma is written, and a header shows which of `,` `;` `|` and tab to read.
  char separator = 0;
  /// Whether each file starts with its columns' names. Without them, columns are read in order.
  bool header = true;
  /// For reading: the character set of files with no byte-order mark, such as `windows-1252`.
  std::string encoding = {};
  /// For reading: whether `1,5` is one and a half.
  bool decimal_comma = false;
  /// For reading: whether a backslash inside quotes is an escape, as Spark writes it.
  std::optional<bool> backslash_escapes = {};
};

namespace detail {

/// The caller's names for the columns of a row type.
struct Columns {
  std::vector<std::string> names;
  std::vector<IfEmpty> if_empty;
};

/// Is shown each row, and whether to keep it or only to check it.
using RowVisitor = FunctionRef<void(CellReader&, bool)>;
/// Reads the rows of a task's partition.
using RowSource = Closure<void(const Task&, RowVisitor)>;

RowSource csv_source(Context& context, const std::string& path, Columns columns, int partitions,
                     const CsvOptions& options);
RowSource json_lines_source(const std::string& path, Columns columns);
RowFormat csv_format(const std::string& folder, Columns columns, const CsvOptions& options);
RowFormat json_lines_format(const std::string& folder, Columns columns);

template <class T>
struct ReadRows {
  static void operator()(Task& task, Sink sink, const RowSource& source) {
    Output<T> output(task, sink);
    source(task, [&](CellReader& cells, bool keep) {
      T row = read_cells<T>([&] -> CellReader& { return cells; });
      if (keep) output.push(std::move(row));
    });
    output.flush();
  }
};

template <class T>
struct WriteRows {
  static void operator()(Task& task, ByteSink file, const RowFormat& format) {
    CellWriter out(format, file);
    for_each_element<T>(task, 0, [&](const T& row) {
      write_cells(out, row);
      out.end_row();
    });
    out.flush();
  }
};

}  // namespace detail
}  // namespace hibana
