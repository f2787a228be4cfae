#include "hibana/io/id_list.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <vector>

#include "hibana/io/backslashes.hpp"
#include "hibana/io/table_rows.hpp"
#include "io/row_blocks.hpp"
#include "io/table/row_splitter.hpp"
#include "io/table/table_sample.hpp"

namespace hibana {
namespace {

/// Whether a line that was taken for the header, or for a title above it, is an id.
bool skips_ids(const TablePlan& plan, const TextSource& whole, const KnowsId& knows) {
  if (whole.is_parquet()) return false;
  bool found = plan.width == 1 && knows(plan.headings[0]);
  for (std::size_t file = 0; file < whole.files.size(); ++file) {
    read_head(whole, file, [&](const NumberedLine& line) {
      if (line.number >= plan.source.files[file].lines_before) return false;
      found |= knows(trim_blanks(line.text));
      return true;
    });
  }
  return found;
}

constexpr std::array list_separators{Separator::tab, Separator::double_colon, Separator::bar,
                                     Separator::comma, Separator::semicolon};

/// Finds the id of a line in a list that has no layout to go by.
class LineReader {
 public:
  LineReader(const KnowsId& knows, Escape escape) : knows_(knows), escape_(escape) {
    for (const Separator separator : list_separators) splitters_.emplace_back(separator, escape);
  }

  /// Nothing for a line that has only separators.
  std::optional<ListedId> read(const TextFile& file, const NumberedRow& row) {
    whole_.split_loosely(row.text, 1);
    if (whole_.fields().empty()) return std::nullopt;
    ListedId line{file, row.line, whole_.fields()[0], knows_(whole_.fields()[0])};
    line.whole = true;
    for (auto [separator, splitter] : std::views::zip(list_separators, splitters_)) {
      splitter.split_loosely(row.text);
      const auto fields = splitter.fields();
      if (fields.size() > 1 && !line.separator) line.separator = separator;
      if (line.known) continue;
      if (fields.empty()) return std::nullopt;
      if (!knows_(fields[0])) continue;
      const bool crowded = fields.size() > 1 && std::ranges::all_of(fields, knows_);
      return ListedId{file, row.line, fields[0], true, crowded, separator};
    }
    return line;
  }

 private:
  const KnowsId& knows_;
  Escape escape_;
  RowSplitter whole_{Separator::comma, escape_};
  std::vector<RowSplitter> splitters_;
};

}  // namespace

TablePlan plan_list(const std::string& path, const std::vector<ColumnRequest>& columns,
                    const TableOptions& options, const KnowsId& knows) {
  TablePlan plain;
  plain.source = plan_input(path, options.encoding);
  plain.source.longest_line = longest_table_line;
  if (options.separator || options.header.value_or(false) || !options.columns.empty()) {
    return plan_table(plain.source, {columns.at(0)}, options);
  }
  for (const ColumnRequest& column : columns) {
    try {
      TablePlan plan = plan_table(plain.source, {column}, options);
      if (plan.names_columns && !skips_ids(plan, plain.source, knows)) return plan;
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // A list need not be a table: it may be empty, for one.
    }
  }
  if (plain.source.is_parquet()) return plan_table(plain.source, {columns.at(0)}, options);
  for (TextFile& file : plain.source.files) {
    take_separator_line(file);
    plan_escapes(file, options.backslash_escapes, {});
  }
  plain.width = 1;
  plain.columns = {{.role = columns.at(0).role, .field = 0}};
  return plain;
}

void read_list(const TablePlan& plan, const KnowsId& knows,
               const std::function<void(const ListedId&)>& visit) {
  if (plan.width > 1 || plan.source.is_parquet()) {
    const std::size_t field = plan.columns[0].field.value();
    return read_loose_rows(plan, [&](const LooseRow& row) {
      const std::string_view id = field < row.fields.size() ? row.fields[field] : "";
      const bool known = !id.empty() && knows(id);
      if (known || is_table_row(plan, row.text)) visit({row.file, row.line, id, known});
      return true;
    });
  }
  for (const TextFile& file : plan.source.files) {
    LineReader reader(knows, escape_in(file));
    LineReader as_spark(knows, Escape::backslash);
    walk_rows(file, plan.source.longest_line, {}, [&](const NumberedRow& row) {
      auto listed = reader.read(file, row);
      // Where the file's escape is open, the ids that exist settle it.
      if (listed && !listed->known && !file.backslash_escapes && row.text.contains('\\')) {
        if (const auto other = as_spark.read(file, row); other && other->known)
          listed.emplace(*other);
      }
      if (listed && (listed->known || is_table_row(plan, row.text))) visit(*listed);
      return true;
    });
  }
}

}  // namespace hibana
