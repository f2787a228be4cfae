#pragma once

#include <optional>
#include <string>

#include "hibana/graph/edge.hpp"
#include "hibana/io/table_options.hpp"

namespace hibana::graph {

struct NetworkOptions {
  /// By default the format decides, and a table is directed if at least half of its rows have a
  /// reverse. Any other table is read as directed, but has no routes until this is given.
  std::optional<Direction> direction = {};
  /// The cost: a column or attribute, `hops`, or `km` for the distance between the ends.
  std::string weight = {};
  int partitions = 0;  ///< 0 is the context's default.
  TableOptions table = {};
};

}  // namespace hibana::graph
