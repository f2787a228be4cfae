#pragma once

#include <string_view>
#include <vector>

#include "formats/lines.hpp"
#include "hibana/graph/atlas/load.hpp"

namespace hibana::graph {

/// One reading of a file of demands.
struct DemandList {
  const TextSource& text;
  const Atlas& atlas;
  Notices& notices;
  const TableOptions& options;
  std::vector<Demand> demands = {};

  /// The vertex with this id or, failing that, this label.
  [[nodiscard]] VertexId vertex(const Place& place, std::string_view id) const;
  void add(const Place& place, std::string_view from, std::string_view to, std::string_view volume);
};

void read_demand_table(DemandList& list);

}  // namespace hibana::graph
