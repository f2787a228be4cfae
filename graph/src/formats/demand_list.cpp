#include "formats/demand_list.hpp"

#include "atlas/pair_table.hpp"

namespace hibana::graph {

VertexId DemandList::vertex(const Place& place, std::string_view id) const {
  if (const auto found = atlas.vertices.find_id(IdView(id))) return *found;
  if (const auto found = atlas.vertices.find(IdView(id))) return *found;
  place.fail(explain_vertex(atlas, id));
}

void DemandList::add(const Place& place, std::string_view from, std::string_view to,
                     std::string_view volume) {
  demands.push_back({vertex(place, from), vertex(place, to), place.amount(volume, "volume")});
}

std::vector<ColumnRequest> demand_columns() {
  std::vector<ColumnRequest> columns = pair_columns();
  columns.push_back({.role = "volume",
                     .kind = CellKind::number,
                     .names = {"volume", "demand", "traffic", "trips", "flow", "amount", "value"},
                     .strict = true,
                     .cure = "head one column \"volume\", or choose it with --volume-column"});
  return columns;
}

void read_demand_table(DemandList& list) {
  TablePlan plan = plan_table(list.text, demand_columns(), list.options);
  const auto add = [&](const PairRow& row) {
    list.demands.push_back({row.ends.from, row.ends.to, row.number(2).to_double()});
  };
  read_pair_table(plan, list.atlas, list.notices, add,
                  [](const PairRow& row) -> std::optional<std::string> {
                    if (row.number(2).mantissa >= 0) return std::nullopt;
                    return number_fault(row.number(2).str(), "volume", false);
                  });
  if (list.demands.empty()) list.notices.push_back(list.text.name + ": there are no demands");
}

}  // namespace hibana::graph
