// A table of new costs.

#include "atlas/pair_table.hpp"
#include "formats/lines.hpp"
#include "hibana/errors.hpp"
#include "hibana/graph/atlas/cost_rows.hpp"

namespace hibana::graph {
namespace {

constexpr std::size_t cost_column = 2;
constexpr std::size_t name_column = 3;

using Planner = FunctionRef<TablePlan(const std::vector<ColumnRequest>&)>;

/// The plan if the table has a heading for that one of the columns, whatever else it lacks.
std::optional<TablePlan> plan_if_headed(Planner plan_with, std::vector<ColumnRequest> columns,
                                        std::size_t wanted) try {
  for (ColumnRequest& column : columns) column.required = column.positional = column.strict = false;
  columns[wanted].required = true;
  TablePlan plan = plan_with(columns);
  return plan.names_columns ? std::optional(std::move(plan)) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;  // Any other fault comes up again.
}

}  // namespace

TablePlan plan_cost_rows(const Atlas& atlas, Planner plan) {
  std::vector<ColumnRequest> columns = link_columns("");
  columns.resize(name_column + 1);
  columns[0].checked = columns[cost_column].required = true;
  columns[cost_column].cure =
      "give numbers under the heading \"cost\", and close a link with --without";

  // The table may be a copy of the network's, so the cost that is in use outranks the usual names.
  std::vector<ColumnRequest> in_use = columns;
  in_use[cost_column].names = {name_key(atlas.cost_name)};
  if (!atlas.cost_name.empty() && plan_if_headed(plan, in_use, cost_column)) columns = in_use;

  const auto named = plan_if_headed(plan, columns, name_column);
  if (named && !named->has(0) && !named->has(1)) {
    for (const std::size_t end : {0, 1}) columns[end].required = columns[end].positional = false;
    columns[name_column].required = true;
  }
  return plan(columns);
}

std::vector<LinkCost> load_link_costs(const std::string& path, const Atlas& atlas, Notices& notices,
                                      const TableOptions& options) {
  TablePlan plan = plan_cost_rows(
      atlas, [&](const auto& columns) { return plan_table(path, columns, options); });
  const auto name_in = [&](const PairRow& row) -> std::string_view {
    return plan.has(name_column) ? row.batch.columns[name_column].texts[row.row] : "";
  };
  CostRows rows(atlas, plan.has(0));
  read_pair_table(
      plan, atlas, notices,
      [&](const PairRow& row) { rows.add(row.ends, name_in(row), row.number(cost_column)); },
      [&](const PairRow& row) { return rows.check(row.ends, name_in(row)); });
  return rows.finish(path, notices);
}

}  // namespace hibana::graph
