// Options for reading files, and the calls that need only a path.

#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>

#include "graph/whole.hpp"
#include "hibana/graph/network/save.hpp"
#include "hibana/graph/network/survey.hpp"

namespace hibana::python {
namespace {

using graph::NetworkOptions;
using Facts = nb::typed<nb::dict, nb::str, nb::any>;

void describe_layout(Facts& facts, const TablePlan& layout) {
  nb::dict columns;
  for (const TableColumn& column : layout.columns) {
    if (column.field) columns[column.role.c_str()] = layout.label(*column.field);
  }
  facts["separator"] = std::string(name_of(layout.dialect.separator));
  facts["columns"] = columns;
}

void describe_shape(Facts& facts, const graph::ShapeSurvey& shape) {
  facts["named_by_label"] = shape.named_by_label;
  facts["isolated_vertices"] = shape.isolated;
  facts["zones"] = shape.zones;
  facts["risk_groups"] = shape.groups;
  facts["bridges"] = shape.bridges.size();
  facts["cut_vertices"] = shape.cut_vertices.size();
}

auto survey(Application& application, const std::string& path, const NetworkOptions& options) {
  const graph::LinkSurvey links =
      application.run([&](Context& context) { return survey_links(context, path, options); });
  Facts facts = nb::dict();
  facts["format"] = links.format;
  if (links.format == "table") describe_layout(facts, links.layout);
  facts["vertices"] = links.vertices;
  facts["links"] = links.links;
  facts["directed"] = links.direction.transform(
      [](graph::Direction direction) { return direction == graph::Direction::directed; });
  facts["links_with_a_reverse"] = links.with_reverse;
  facts["parallel_links"] = links.parallel;
  facts["loops"] = links.loops;
  if (links.shape) describe_shape(facts, *links.shape);
  if (links.costs) {
    facts["cost_column"] = links.cost_name;
    facts["lowest_cost"] = links.costs->lowest.to_double();
    facts["highest_cost"] = links.costs->highest.to_double();
    facts["zero_costs"] = links.costs->zero;
    facts["negative_costs"] = links.costs->negative;
  }
  return std::pair(facts, links.layout.notices);
}

void save_file(Application& application, const std::string& path, const NetworkOptions& options,
               const std::string& folder, bool overwrite) {
  application.run([&](Context& context) {
    graph::save_network(context, path, folder, options, if_exists(overwrite));
  });
}

std::vector<std::uint64_t> file_versions(const std::string& path, const TableOptions& options) {
  if (graph::RouteIndex::is_in(path)) {
    throw InputError(path + ": this is a route index; use RouteIndex.open");
  }
  std::vector<std::uint64_t> versions;
  for (const TextFile& file : plan_input(path, options.encoding).files) {
    versions.push_back(file.version);
  }
  return versions;
}

TableOptions table_options(const std::optional<std::string>& separator, std::string encoding,
                           const std::optional<std::string>& decimal, std::optional<bool> header,
                           std::optional<bool> backslash_escapes,
                           std::map<std::string, std::string> columns, std::string rejects) {
  return {.encoding = std::move(encoding),
          .separator = separator.transform(separator_named),
          .decimal = decimal.transform(decimal_mark_named),
          .header = header,
          .backslash_escapes = backslash_escapes,
          .columns = std::move(columns),
          .rejects = std::move(rejects)};
}

NetworkOptions network_options(std::optional<bool> directed, std::string weight, int partitions,
                               const TableOptions* table) {
  return {direction_of(directed), std::move(weight), partitions,
          table != nullptr ? *table : TableOptions{}};
}

}  // namespace

void bind_files(nb::module_& module) {
  nb::class_<TableOptions>(module, "TableOptions")
      .def(nb::new_(&table_options), "separator"_a.none(), "encoding"_a, "decimal"_a.none(),
           "header"_a.none(), "backslash_escapes"_a.none(), "columns"_a, "rejects"_a);
  nb::class_<NetworkOptions>(module, "Options")
      .def(nb::new_(&network_options), "directed"_a.none(), "weight"_a, "partitions"_a,
           "table"_a.none());
  module.def("survey", &survey, "application"_a, "path"_a, "options"_a)
      .def("save_file", &save_file, "application"_a, "path"_a, "options"_a, "folder"_a,
           "overwrite"_a)
      .def("file_versions", &file_versions, "path"_a, "options"_a, ReleaseGil());
}

}  // namespace hibana::python
