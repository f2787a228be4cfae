#include "formats/link_source.hpp"

#include <algorithm>

#include "formats/lines.hpp"
#include "formats/recognise.hpp"
#include "hibana/errors.hpp"

namespace hibana::graph {
namespace {

/// CAIDA's files have no header, and their rows are `provider|customer|-1` or `peer|peer|0`.
bool holds_as_relationships(const TablePlan& table) {
  if (table.dialect.separator != Separator::bar || !table.headings.empty()) return false;
  std::size_t rows = 0;
  bool has_customers = false;
  bool only_relationships = true;
  read_head(table.source, 0, [&](const NumberedLine& line) {
    if (line.text.empty() || line.text.starts_with('#')) return true;
    const std::string row = std::string(line.text) + "|";
    const auto third = std::string_view(row).substr(row.find('|', row.find('|') + 1) + 1);
    has_customers |= third.starts_with("-1|");
    only_relationships &= third.starts_with("-1|") || third.starts_with("0|");
    return only_relationships && ++rows < 10'000;
  });
  return has_customers && only_relationships;
}

/// CAIDA's ends are headed `as0|as1` or `as1|as2`, and its `source` is where a row came from. These
/// are no usual names, since `AS1,AS2` may well be a link.
bool counts_as_from_one(const TextSource& text) {
  bool found = false;
  read_head(text, 0, [&](const NumberedLine& line) {
    found = name_key(line.text).contains("as1as2rel");
    return !found && (line.text.empty() || line.text.starts_with('#'));
  });
  return found;
}

}  // namespace

std::vector<ColumnRequest> link_columns(const std::string& weight) {
  const bool hops = weight == "hops";
  const auto optional_column = [](std::string role, CellKind kind, std::vector<std::string> names) {
    return ColumnRequest{std::move(role), kind, std::move(names), false, false};
  };
  return {
      {.role = "start",
       .names = {"from", "source", "src", "start", "origin", "tail", "node1", "nodea", "vertex1",
                 "id1", "aend", "as0"}},
      {.role = "end",
       .names = {"to", "target", "dst", "end", "destination", "dest", "head", "node2", "nodeb",
                 "vertex2", "id2", "bend", "zend", "as1"}},
      {.role = "cost",
       .kind = hops ? CellKind::unread : CellKind::number,
       .names = {"cost", "weight", "metric"},
       .required = false,
       .positional = !hops,
       .strict = !hops,
       .chosen = hops ? "" : weight,
       .cure = "choose the column with --weight, or count links with --weight hops"},
      optional_column("link name", CellKind::text, {"name", "link", "linkname", "linkid"}),
      optional_column("capacity", CellKind::unread, {"capacity"}),
      optional_column("groups", CellKind::unread, {"groups", "srlg", "group", "srlgs"}),
      optional_column("relationship", CellKind::unread, {"relationship", "type", "kind"}),
  };
}

std::optional<Direction> agreed_direction(const std::string& name, std::optional<Direction> stated,
                                          std::optional<Direction> asked) {
  if (!stated || !asked || stated == asked) return stated ? stated : asked;
  throw InputError(name + ": the file says that the graph is " +
                   (stated == Direction::directed ? "directed; drop --undirected"
                                                  : "undirected; drop --directed"));
}

void check_declared_vertices(const std::string& place, std::uint64_t vertices,
                             std::uint64_t links) {
  constexpr std::uint64_t most_unlinked = 10'000'000;
  if (vertices < IdEncoder::first_interned && vertices <= (2 * links) + most_unlinked) return;
  throw InputError(place + ": " + std::to_string(vertices) +
                   " vertices are past the limit: 2147483647, and " +
                   std::to_string(most_unlinked) + " more than twice the links");
}

LinkSource plan_links(TextSource text, const std::string& weight, const TableOptions& options) {
  text.longest_line = longest_table_line;
  std::vector<ColumnRequest> requests = link_columns(weight);
  if (!text.files.empty() && !text.is_parquet()) {
    if (auto dimacs = plan_dimacs(text, weight)) {
      require_no_table_options(text, options);
      return std::move(*dimacs);
    }
    if (counts_as_from_one(text)) {
      requests[LinkSource::start].names = {"as1", "from"};
      requests[LinkSource::end].names = {"as2", "to"};
      requests[LinkSource::relationship].names.emplace_back("rel");
    }
  }
  LinkSource source{.table = plan_table(std::move(text), requests, options)};
  auto& columns = source.table.columns;
  if (weight.empty() && !options.columns.contains("cost") && holds_as_relationships(source.table)) {
    std::swap(columns[LinkSource::cost].field, columns[LinkSource::relationship].field);
  }
  return source;
}

}  // namespace hibana::graph
