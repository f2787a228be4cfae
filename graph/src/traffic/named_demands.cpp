#include <string>
#include <unordered_set>

#include "hibana/graph/traffic/compare.hpp"

namespace hibana::graph {
namespace {

IdView id_of(const VertexNames& vertices, VertexId vertex) {
  return (vertices.named_by_label ? vertices.aliases : vertices.names)[vertex];
}

/// The vertices of two networks, as an atlas with no links that demands can be read against.
struct Register {
  Atlas atlas;
  std::vector<Id> names;  // By the atlas's vertices, what the networks call each.
};

Register register_of(const Atlas& before, const Atlas& after) {
  AtlasDraft draft{.source = before.source + " or " + after.source};
  std::vector<Id> names;
  std::unordered_set<std::string> ids;
  const auto add = [&](const VertexNames& vertices, VertexId vertex, IdView id) {
    const bool aliased = !vertices.named_by_label && !vertices.aliases.empty();
    std::string unique = id.str();
    while (!ids.insert(unique).second) unique += '\'';
    draft.ids.push_back(IdView(unique));
    draft.labels.push_back((aliased ? vertices.aliases : vertices.names)[vertex]);
    names.emplace_back(vertices.names[vertex]);
  };
  for (VertexId vertex = 0; vertex < before.vertex_count(); ++vertex) {
    add(before.vertices, vertex, id_of(before.vertices, vertex));
  }
  for (VertexId vertex = 0; vertex < after.vertex_count(); ++vertex) {
    if (!before.vertices.matches(after.name(vertex)).empty()) continue;
    const IdView id = id_of(after.vertices, vertex);
    add(after.vertices, vertex, before.vertices.find_id(id) ? after.name(vertex) : id);
  }

  Notices none;
  Register both{.atlas = assemble(draft, none), .names = std::vector<Id>(names.size())};
  for (std::size_t at = 0; at < names.size(); ++at) {
    both.names[both.atlas.vertices.find_id(draft.ids[at]).value()] = std::move(names[at]);
  }
  return both;
}

}  // namespace

std::vector<NamedDemand> load_named_demands(const std::string& path, const Atlas& before,
                                            const Atlas& after, Notices& notices,
                                            const TableOptions& options) {
  const Register both = register_of(before, after);
  std::vector<NamedDemand> demands;
  for (const auto& [from, to, volume] : load_demands(path, both.atlas, notices, options)) {
    demands.push_back({both.names[from], both.names[to], volume});
  }
  return demands;
}

}  // namespace hibana::graph
