#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/ids/id_encoder.hpp"
#include "hibana/io/decimal.hpp"
#include "hibana/io/table_plan.hpp"

namespace hibana {

/// A few thousand consecutive rows, valid until the next batch is read.
struct TableBatch {
  /// Only the span of the column's kind is filled, and none if the table lacks the column.
  struct Column {
    std::span<const std::uint32_t> ids;
    std::span<const Decimal> numbers;
    std::span<const std::string_view> texts;
  };
  std::size_t rows = 0;
  /// In the order of the plan's columns.
  std::vector<Column> columns;
};

/// Numbers of this size or more are refused.
inline constexpr double largest_table_number = 1e30;

struct TableReading {
  /// The encoder of each id column, in the order of the plan's columns. Columns may share one.
  std::vector<IdEncoder*> encoders;
  /// The caller's own rule, if any: says what is wrong with a batch that holds a bad row. The
  /// reader finds the row and adds its place, so a check must not depend on earlier batches.
  std::function<std::optional<std::string>(const TableBatch&)> check = {};
};

/// Calls `visit` with the rows of one of `parts` contiguous parts, in file order.
///
/// A part that meets a bad row throws an `InputError`, `file:line: cause; cure`, for the first bad
/// row of the whole table. So the error is the same whichever part reports it.
void read_table(const TablePlan& plan, std::size_t part, std::size_t parts,
                const TableReading& reading, const std::function<void(const TableBatch&)>& visit);

/// Does nothing unless the plan has `rejects`. Then it reads the table in this process, lists the
/// bad rows in that file, adds a notice with their count, and marks them in the plan, so that every
/// later read, in any process and attempt, passes over the same rows. It resets the encoders.
void set_bad_rows_aside(TablePlan& plan, const TableReading& reading);
/// For a table with no rule of the caller's.
void set_bad_rows_aside(TablePlan& plan);

}  // namespace hibana
