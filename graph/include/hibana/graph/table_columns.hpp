#pragma once

// The columns of each kind of table, with their usual names, as `plan_columns` takes them.

#include <string>
#include <vector>

#include "hibana/io/table_plan.hpp"

namespace hibana::graph {

/// Start, end, cost, name, capacity, groups and relationship. `weight` is a heading, a position
/// from 1, `hops`, or empty for the usual cost column.
[[nodiscard]] std::vector<ColumnRequest> link_columns(const std::string& weight);

/// The start and the end, under the headings that they have in a table of links.
[[nodiscard]] std::vector<ColumnRequest> pair_columns();

/// Start, end and volume.
[[nodiscard]] std::vector<ColumnRequest> demand_columns();

}  // namespace hibana::graph
