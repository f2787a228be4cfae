#include "hibana/graph/routes/vertex_lists.hpp"

#include <ranges>

#include "atlas/pair_table.hpp"
#include "formats/lines.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/id_list.hpp"

namespace hibana::graph {

std::vector<VertexId> all_vertices(const Atlas& atlas) {
  return std::views::iota(VertexId{0}, atlas.vertex_count()) | std::ranges::to<std::vector>();
}

std::vector<VertexId> load_vertices(const std::string& path, const Atlas& atlas) {
  Notices none;
  return load_vertices(path, atlas, none);
}

std::vector<VertexId> load_vertices(const std::string& path, const Atlas& atlas, Notices& notices,
                                    const TableOptions& options) {
  const KnowsId knows = [&](std::string_view name) {
    return atlas.vertices.find(IdView(name)).has_value();
  };
  const std::string cure = "choose the column with --id-column";
  const TablePlan plan = plan_list(
      path,
      {{.role = "vertex", .names = {"vertex", "node", "id", "name", "label", "zone"}, .cure = cure},
       {.role = "vertex", .names = {"from", "to", "source", "target", "origin"}, .strict = true}},
      options, knows);
  notices.append_range(plan.notices);
  std::vector<VertexId> vertices;
  read_list(plan, knows, [&](const ListedId& listed) {
    const Place place{listed.file.name, listed.line};
    if (!listed.known) place.fail(explain_vertex(atlas, listed.id));
    if (listed.crowded) place.fail("the line has several vertices; list one a line, or " + cure);
    vertices.push_back(*atlas.vertices.find(IdView(listed.id)));
  });
  if (vertices.empty()) throw InputError(path + ": there are no vertices; list one a line");
  return vertices;
}

std::vector<VertexPair> load_pairs(const std::string& path, const Atlas& atlas, Notices& notices,
                                   const TableOptions& options) {
  TablePlan plan = plan_table(path, pair_columns(), options);
  std::vector<VertexPair> pairs;
  read_pair_table(plan, atlas, notices, [&](const PairRow& row) { pairs.push_back(row.ends); });
  return pairs;
}

}  // namespace hibana::graph
