#pragma once

// The rules of `load_link_costs`, for rows from anywhere.

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/function_ref.hpp"
#include "hibana/graph/atlas/changes.hpp"
#include "hibana/graph/routes/vertex_lists.hpp"
#include "hibana/io/table_plan.hpp"

namespace hibana::graph {

/// Plans a table of new costs with `plan`. The columns are start, end, cost and link name, and
/// either the ends or the name may be absent.
[[nodiscard]] TablePlan plan_cost_rows(
    const Atlas& atlas, FunctionRef<TablePlan(const std::vector<ColumnRequest>&)> plan);

/// Finds the links that each row means: by its ends if rows have them, and by its name if it has
/// one. The atlas must outlive it.
class CostRows {
 public:
  CostRows(const Atlas& atlas, bool have_ends);
  CostRows(const CostRows&) = delete;
  CostRows& operator=(const CostRows&) = delete;
  ~CostRows();

  /// What is wrong with a row that fits no link.
  [[nodiscard]] std::optional<std::string> check(VertexPair ends, std::string_view name);
  /// For a row that passed the check.
  void add(VertexPair ends, std::string_view name, Decimal cost);
  /// `source` is what messages call the rows.
  [[nodiscard]] std::vector<LinkCost> finish(const std::string& source, Notices& notices);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hibana::graph
