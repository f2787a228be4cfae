#pragma once

#include <string>
#include <vector>

#include "hibana/io/table_plan.hpp"

namespace hibana {

/// The top of a table that lies in memory.
struct TableHead {
  /// What messages call the table.
  std::string name;
  /// Empty if its columns have no names.
  std::vector<std::string> headings;
  /// For each column, its first few cells as text.
  std::vector<std::vector<std::string>> cells;
};

/// Finds the requested columns by the rules for a file. The plan has no files to read.
[[nodiscard]] TablePlan plan_columns(const TableHead& head,
                                     const std::vector<ColumnRequest>& requests);

}  // namespace hibana
