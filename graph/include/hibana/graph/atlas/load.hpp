#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hibana/graph/atlas.hpp"
#include "hibana/graph/atlas/draft.hpp"
#include "hibana/io/table_options.hpp"

namespace hibana::graph {

struct AtlasOptions {
  /// By default the format decides, and a table is directed if at least half of its rows have a
  /// reverse. Any other table is an error until this is given.
  std::optional<Direction> direction = {};
  /// The cost: a column or attribute, `hops`, or `km` for the distance between the ends.
  std::string weight = {};
  /// The links, vertices and groups that are down. See `Atlas::close`.
  std::vector<std::string> without = {};
  /// Without them, a capacity that is no number is no error.
  bool capacities = true;
  /// Reads a table whose direction is in doubt as directed, with a notice.
  bool assume_directed = false;
  TableOptions table = {};
};

/// Reads a network in any format, in this process. Throws `InputError` with the place and cause.
[[nodiscard]] Atlas load_atlas(const std::string& path, const AtlasOptions& options,
                               Notices& notices);

struct Demand {
  VertexId from;
  VertexId to;
  double volume;  ///< From 0 up.
};

/// Reads a table of `from,to,volume`, REPETITA demands, TNTP trips or the demands of an SNDlib
/// file, in file order. Repeats, zero volumes and demands from a vertex to itself are kept. A
/// vertex that `atlas` lacks is an `InputError`.
[[nodiscard]] std::vector<Demand> load_demands(const std::string& path, const Atlas& atlas,
                                               Notices& notices, const TableOptions& options = {});

}  // namespace hibana::graph
