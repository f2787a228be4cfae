#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hibana/function_ref.hpp"
#include "hibana/graph/routes/vertex_lists.hpp"
#include "hibana/graph/table_columns.hpp"
#include "hibana/io/table_reader.hpp"

namespace hibana::graph {

/// A row of a table whose first two columns name vertices.
struct PairRow {
  VertexPair ends;  ///< `no_vertex` where the table lacks the column.
  const TableBatch& batch;
  std::size_t row;

  [[nodiscard]] const Decimal& number(std::size_t column) const {
    return batch.columns[column].numbers[row];
  }
};

/// Visits the rows in order. One that names no vertex, or in which `check` finds a fault, is a
/// bad row. Adds the plan's notices.
void read_pair_table(TablePlan& plan, const Atlas& atlas, Notices& notices,
                     FunctionRef<void(const PairRow&)> visit,
                     const std::function<std::optional<std::string>(const PairRow&)>& check = {});

/// Why a name that another file has is no vertex of the atlas.
[[nodiscard]] std::string explain_vertex(const Atlas& atlas, const Id& name);

}  // namespace hibana::graph
