#include "formats/demand_list.hpp"

#include "formats/link_source.hpp"

namespace hibana::graph {

VertexId DemandList::vertex(const Place& place, std::string_view id) const {
  if (const auto found = atlas.vertices.find_id(IdView(id))) return *found;
  if (const auto found = atlas.vertices.find(IdView(id))) return *found;
  place.fail("in " + atlas.source + ", " + atlas.vertices.explain(id));
}

void DemandList::add(const Place& place, std::string_view from, std::string_view to,
                     std::string_view volume) {
  demands.push_back({vertex(place, from), vertex(place, to), place.amount(volume, "volume")});
}

void read_demand_table(DemandList& list) {
  std::vector<ColumnRequest> columns = link_columns("");
  columns.resize(2);
  columns.push_back({.role = "volume",
                     .kind = CellKind::number,
                     .names = {"volume", "demand", "traffic", "trips", "flow", "amount", "value"},
                     .strict = true,
                     .cure = "head one column \"volume\""});
  TextSource text = list.text;
  text.longest_line = longest_table_line;
  const TablePlan plan = plan_table(std::move(text), columns);
  list.notices.append_range(plan.notices);

  const VertexNames& vertices = list.atlas.vertices;
  IdEncoder ids;
  const auto check = [&](const TableBatch& batch) -> std::optional<std::string> {
    for (std::size_t row = 0; row < batch.rows; ++row) {
      for (const std::size_t end : {0, 1}) {
        const IdView name = ids.decode(batch.columns[end].ids[row]);
        if (!vertices.find(name)) return "in " + list.atlas.source + ", " + vertices.explain(name);
      }
      const Decimal& volume = batch.columns[2].numbers[row];
      if (volume.mantissa < 0) return number_fault(volume.str(), "volume", false);
    }
    return std::nullopt;
  };
  read_table(plan, 0, 1, {{&ids, &ids}, check}, [&](const TableBatch& batch) {
    for (std::size_t row = 0; row < batch.rows; ++row) {
      const auto end = [&](int column) {
        return *vertices.find(ids.decode(batch.columns[column].ids[row]));
      };
      list.demands.push_back({end(0), end(1), batch.columns[2].numbers[row].to_double()});
    }
  });
  if (list.demands.empty()) list.notices.push_back(list.text.name + ": there are no demands");
}

}  // namespace hibana::graph
