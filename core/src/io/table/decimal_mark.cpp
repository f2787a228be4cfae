#include "io/table/decimal_mark.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/row_blocks.hpp"
#include "io/table/cell_grid.hpp"
#include "io/table/written_numbers.hpp"

namespace hibana {
namespace {

using enum DecimalMark;

bool reads_numbers(const TableColumn& column) {
  return column.field &&
         (column.kind == CellKind::number || column.kind == CellKind::number_or_zero);
}

/// What a table's numbers say of its decimal mark.
class Evidence {
 public:
  explicit Evidence(Separator separator) : separator_(separator) {}

  void add(std::string_view cell, const TableColumn& column, const TextFile& file,
           std::uint64_t line) {
    const bool by_point = parse_written(cell, point).has_value();
    if (!has_mark(cell)) {
      whole_ |= by_point && cell != "0";
      hundreds_ |= by_point && cell.size() == 3;
      return;
    }
    const bool by_comma = parse_written(cell, comma).has_value();
    if (!by_point && !by_comma) return;
    ++marked_;
    if (by_point != by_comma) {
      const DecimalMark mark = by_point ? point : comma;
      ++votes_[std::to_underlying(mark)];
      grouped_[std::to_underlying(mark)] |= cell.contains(character_of(other_than(mark)));
      return;
    }
    doubtful_comma_ |= cell.contains(',');
    padded_ |= cell.ends_with('0');
    if (doubt_.empty())
      doubt_ = fmt::format("{}:{}: {}", file.name, line, explain_doubt(column.role, cell));
  }

  [[nodiscard]] bool is_enough() const {
    constexpr std::uint64_t enough_numbers = 200;
    return marked_ >= enough_numbers && !is_in_doubt();
  }
  [[nodiscard]] bool is_telling() const { return marked_ > 0 && !is_in_doubt(); }

  [[nodiscard]] Dialect settle(Dialect dialect) const {
    if (is_in_doubt()) throw InputError(doubt_);
    dialect.decimal =
        votes_[std::to_underlying(comma)] > votes_[std::to_underlying(point)] ? comma : point;
    dialect.grouped = grouped_[std::to_underlying(*dialect.decimal)];
    return dialect;
  }

 private:
  /// Spreadsheets that group thousands by points save with semicolons or tabs. With tabs, which
  /// programs write too, the sign is `950` beside `1.200`: no one format gives both as fractions.
  [[nodiscard]] bool is_in_doubt() const {
    if (doubt_.empty() || votes_[0] + votes_[1] > 0) return false;
    return doubtful_comma_ || separator_ == Separator::semicolon ||
           (separator_ == Separator::tab && (hundreds_ || (whole_ && padded_)));
  }

  Separator separator_;
  std::uint64_t marked_ = 0;
  std::array<std::uint64_t, 2> votes_{};
  std::array<bool, 2> grouped_{};
  std::string doubt_;  ///< The message for the first number that could be either.
  bool doubtful_comma_ = false;
  bool padded_ = false;
  bool whole_ = false;
  bool hundreds_ = false;
};

bool may_hold_marks(const TablePlan& plan, CellGrid& grid, std::string_view block) {
  if (!grid.cut_regular(block)) return has_mark(block);
  for (std::size_t column = 0; column < plan.columns.size(); ++column) {
    if (!reads_numbers(plan.columns[column])) continue;
    const ColumnCells cells = grid.cells(column);
    for (std::size_t row = 0; row < cells.rows; ++row) {
      if (std::ranges::any_of(cells[row], [](char c) { return c == '.' || c == ','; })) return true;
    }
  }
  return false;
}

}  // namespace

Dialect with_decimal_mark(const TablePlan& plan) {
  // Past the first telling number, this many rows more let the majority overrule a slip.
  constexpr std::uint64_t most_further_rows = 1000;
  Evidence evidence(plan.dialect.separator);
  CellGrid grid(plan);
  std::uint64_t further_rows = 0;
  const auto wanted = [&](std::string_view block) {
    return further_rows > 0 || may_hold_marks(plan, grid, block);
  };
  for (const TextFile& file : plan.source.files) {
    grid.enter(file);
    RowSplitter splitter(plan.dialect.separator, escape_in(file));
    const auto weigh = [&](const NumberedRow& row) {
      if (is_comment(row.text, plan.dialect) || !splitter.split(row.text)) return true;
      const auto fields = splitter.fields();
      for (const TableColumn& column : plan.columns) {
        if (!reads_numbers(column) || *column.field >= fields.size()) continue;
        evidence.add(trim_blanks(fields[*column.field]), column, file, row.line);
      }
      further_rows = evidence.is_telling() ? further_rows + 1 : 0;
      return !evidence.is_enough() && further_rows < most_further_rows;
    };
    if (!walk_rows(file, plan.source.longest_line, quoting_of(plan, file), weigh, wanted)) break;
  }
  return evidence.settle(plan.dialect);
}

void settle_decimal_mark(TablePlan& plan, SampleRows rows) {
  const auto needs_mark = [&](const TableColumn& column) {
    return reads_numbers(column) && std::ranges::any_of(rows, [&](const SampleRow& row) {
             return *column.field < row.cells.size() && has_mark(row.cells[*column.field]);
           });
  };
  if (!plan.dialect.decimal && std::ranges::any_of(plan.columns, needs_mark)) {
    plan.dialect = with_decimal_mark(plan);
  }
}

}  // namespace hibana
