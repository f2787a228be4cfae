#include <algorithm>
#include <deque>
#include <ranges>

#include "files/draft.hpp"
#include "files/parquet_cells.hpp"
#include "files/row_reading.hpp"
#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

using Names = std::vector<std::string>;

/// An `InputError` for a bad row, as opposed to a bad file.
class BadCell : public InputError {
 public:
  using InputError::InputError;
};

void read_group(const OpenParquet& file, const RowGroup& group, const Names& names,
                FunctionRef<void(ParquetCells* const*)> visit) {
  std::deque<GroupCells> cells;
  std::vector<ParquetCells*> columns;
  for (const std::string& name : names) columns.push_back(&cells.emplace_back(file, group, name));
  std::uint64_t row = 0;
  try {
    for (; row < group.rows; ++row) visit(columns.data());
  } catch (const BadRow& bad) {
    throw BadCell(place_of_row(file.file(), group.rows_before + row + 1) + bad.cause);
  }
  for (GroupCells& column : cells) column.expect_end();
}

/// After a bad row it checks the input from the start, so that every task names the first one.
void read_parquet(const Task& task, ParquetVisitor visit, const TextSource& source,
                  const Names& names) try {
  for_each_group(source, static_cast<std::size_t>(task.partition()),
                 static_cast<std::size_t>(task.partitions()),
                 [&](const OpenParquet& file, const RowGroup& group) {
                   read_group(file, group, names, [&](auto row) { visit(row, true); });
                 });
} catch (const BadCell&) {
  for_each_group(source, 0, 1, [&](const OpenParquet& file, const RowGroup& group) {
    task.stop_if_cancelled();
    read_group(file, group, names, [&](auto row) { visit(row, false); });
  });
  throw;
}

void write_part(Task& task, ByteSink file, const std::vector<ParquetColumn>& types,
                const WriteParquetRows& write) {
  ParquetWriter out(types, file);
  write(task, out);
  out.finish();
}

}  // namespace

ParquetRowSource parquet_source(const std::string& path, Columns columns) {
  check_columns(columns);
  // An optional column may be absent from some files, as when it was added to later ones.
  std::vector<std::string> lack(columns.names.size());
  std::vector<bool> seen(columns.names.size());
  TextSource source = plan_input(path);
  for (const TextFile& file : source.files) {
    const OpenParquet open(source, file);
    for (std::size_t i = 0; i < seen.size(); ++i) {
      if (const auto leaf = open.find(columns.names[i])) {
        open.refuse_unreadable(*leaf);
        seen[i] = true;
      } else if (lack[i].empty()) {
        lack[i] = file.name + ": there is no column " + excerpt(columns.names[i]) +
                  "; the columns are " + open.listing();
      }
    }
  }
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const bool may_lack = seen[i] && columns.if_empty[i] == IfEmpty::missing;
    if (!lack[i].empty() && !may_lack) throw InputError(lack[i]);
  }
  return ParquetRowSource::bind(fn<read_parquet>, std::move(source), std::move(columns.names));
}

void save_parquet_parts(const NodePointer& node, const std::string& folder, const Columns& columns,
                        std::vector<ParquetColumn> types, WriteParquetRows write) {
  check_columns(columns);
  require_parquet();
  for (auto [type, name] : std::views::zip(types, columns.names)) type.name = name;
  save_parts(node, "save_as_parquet_file", folder,
             WritePart::bind(fn<write_part>, std::move(types), std::move(write)), ".parquet");
}

}  // namespace hibana::detail
