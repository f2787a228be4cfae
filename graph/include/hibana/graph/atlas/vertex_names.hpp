#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hibana/graph/edge.hpp"
#include "hibana/ids/id_list.hpp"

namespace hibana::graph {

/// The ids and labels of a network's vertices, by `VertexId`.
struct VertexNames {
  /// What output calls each, in natural order: the labels if every vertex has one of its own, and
  /// otherwise the ids.
  IdList names;
  /// The other name of each, which may be blank or repeated. Empty if there are no labels.
  IdList aliases;
  /// The vertices in the natural order of their aliases.
  Array<VertexId> by_alias;
  bool named_by_label = false;

  [[nodiscard]] std::size_t size() const { return names.size(); }

  /// The vertex with this name or, if there is none, all with this alias.
  [[nodiscard]] std::vector<VertexId> matches(IdView name) const;
  /// The only match, if there is exactly one.
  [[nodiscard]] std::optional<VertexId> find(IdView name) const;
  /// The same by id alone, for formats that never refer to a label.
  [[nodiscard]] std::optional<VertexId> find_id(IdView id) const;

  /// Why `find` gives nothing, with the candidates.
  [[nodiscard]] std::string explain(const Id& name) const;
  /// Throws an `InputError` that starts with `place` unless `find` gives a vertex.
  [[nodiscard]] VertexId require(const Id& name, const std::string& place) const;
};

}  // namespace hibana::graph
