#include "atlas/pair_table.hpp"

#include "formats/link_source.hpp"

namespace hibana::graph {

std::vector<ColumnRequest> pair_columns() {
  std::vector<ColumnRequest> columns = link_columns("");
  columns.resize(2);
  for (ColumnRequest& column : columns) column.checked = true;
  return columns;
}

std::string explain_vertex(const Atlas& atlas, const Id& name) {
  return "in " + atlas.source + ", " + atlas.vertices.explain(name);
}

void read_pair_table(TablePlan& plan, const Atlas& atlas, Notices& notices,
                     FunctionRef<void(const PairRow&)> visit,
                     const std::function<std::optional<std::string>(const PairRow&)>& check) {
  IdEncoder ids;
  std::vector<VertexPair> ends;  // Of the batch that was last checked, which is the next visited.
  const auto look_up = [&](const TableBatch& batch) -> std::optional<std::string> {
    ends.assign(batch.rows, {no_vertex, no_vertex});
    for (std::size_t row = 0; row < batch.rows; ++row) {
      for (const std::size_t column : {0, 1}) {
        if (!plan.has(column)) continue;
        const IdView name = ids.decode(batch.columns[column].ids[row]);
        const auto vertex = atlas.vertices.find(name);
        if (!vertex) return explain_vertex(atlas, name);
        (column == 0 ? ends[row].from : ends[row].to) = *vertex;
      }
      if (auto fault = check ? check({ends[row], batch, row}) : std::nullopt) return fault;
    }
    return std::nullopt;
  };
  const TableReading reading{{&ids, &ids}, look_up};
  set_bad_rows_aside(plan, reading);
  notices.append_range(plan.notices);
  read_table(plan, 0, 1, reading, [&](const TableBatch& batch) {
    for (std::size_t row = 0; row < batch.rows; ++row) visit({ends[row], batch, row});
  });
}

}  // namespace hibana::graph
