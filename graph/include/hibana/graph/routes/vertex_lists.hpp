#pragma once

// The vertices that a matrix is about. In both readers, a name that the atlas lacks is an
// `InputError` with the file, the line and the candidates.

#include <string>
#include <vector>

#include "hibana/graph/atlas/draft.hpp"
#include "hibana/io/table_options.hpp"

namespace hibana::graph {

struct VertexPair {
  VertexId from;
  VertexId to;
};

struct PairCost {
  VertexId from;
  VertexId to;
  Cost cost;

  bool operator==(const PairCost&) const = default;
};

[[nodiscard]] std::vector<VertexId> all_vertices(const Atlas& atlas);

/// Reads a vertex a line, in quotes or not, or a table's column with a heading such as `vertex`.
/// Blank lines are skipped, and so are lines that start with `#`, unless they name a vertex.
[[nodiscard]] std::vector<VertexId> load_vertices(const std::string& path, const Atlas& atlas);
[[nodiscard]] std::vector<VertexId> load_vertices(const std::string& path, const Atlas& atlas,
                                                  Notices& notices,
                                                  const TableOptions& options = {});

/// Reads a table with the start and end columns of a table of links.
[[nodiscard]] std::vector<VertexPair> load_pairs(const std::string& path, const Atlas& atlas,
                                                 Notices& notices,
                                                 const TableOptions& options = {});

}  // namespace hibana::graph
