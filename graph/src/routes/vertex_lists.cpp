#include "hibana/graph/routes/vertex_lists.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "atlas/pair_table.hpp"
#include "formats/lines.hpp"
#include "formats/link_source.hpp"
#include "hibana/errors.hpp"

namespace hibana::graph {
namespace {

constexpr std::array<std::string_view, 11> headings = {
    "vertex", "node", "id", "name", "label", "zone", "from", "to", "source", "target", "origin"};

/// A line without the blanks and quotes around it.
std::string bare(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t");
  if (first == std::string_view::npos) return "";
  line = line.substr(first, line.find_last_not_of(" \t") + 1 - first);
  if (line.size() < 2 || !line.starts_with('"') || !line.ends_with('"')) return std::string(line);
  std::string text;
  for (std::size_t at = 1; at + 1 < line.size(); at += line.substr(at, 2) == "\"\"" ? 2 : 1) {
    text += line[at];
  }
  return text;
}

}  // namespace

std::vector<VertexId> all_vertices(const Atlas& atlas) {
  return std::views::iota(VertexId{0}, atlas.vertex_count()) | std::ranges::to<std::vector>();
}

std::vector<VertexId> load_vertices(const std::string& path, const Atlas& atlas) {
  Notices none;
  return load_vertices(path, atlas, none);
}

std::vector<VertexId> load_vertices(const std::string& path, const Atlas& atlas,
                                    Notices& /*notices*/, const TableOptions& options) {
  TextSource text = plan_text(path, options.encoding);
  text.longest_line = longest_table_line;
  std::vector<VertexId> vertices;
  for (std::size_t file = 0; file < text.files.size(); ++file) {
    const std::size_t before = vertices.size();
    read_head(text, file, [&](const NumberedLine& line) {
      const std::string name = bare(line.text);
      if (name.empty()) return true;
      if (const auto vertex = atlas.vertices.find(IdView(name))) {
        vertices.push_back(*vertex);
      } else if (!name.starts_with('#') &&
                 (vertices.size() > before || !std::ranges::contains(headings, name_key(name)))) {
        Place{text.files[file].name, line.number}.fail(explain_vertex(atlas, name));
      }
      return true;
    });
  }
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
