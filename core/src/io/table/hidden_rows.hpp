#pragma once

// Rows that a comment mark or a quote would hide.
//
// An id such as `#python` cannot be told from a row that was commented out. The plan gives notice
// of such lines if its sample has one, unless there is a list of rejects to take them. Otherwise
// they are bad rows, since the reader gives no notices.

#include <optional>
#include <string>
#include <string_view>

#include "hibana/io/table_plan.hpp"
#include "io/table/table_sample.hpp"

namespace hibana {

/// Adds one notice for the whole table, if a comment in `sample` could be a row.
void notice_hidden_rows(TablePlan& plan, const TextFile& file, const TableSample& sample);

/// The cause and the cure, if `comment` could be a row and the plan gave no notice of such lines.
[[nodiscard]] std::optional<std::string> hidden_row_fault(const TablePlan& plan,
                                                          std::string_view comment);

/// Whether `row` is rather several, from one with a lone quote for "as above" down to the next.
[[nodiscard]] bool joins_rows_by_dittos(const TablePlan& plan, std::string_view row);

}  // namespace hibana
