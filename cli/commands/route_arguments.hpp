// What the commands distances, route and matrix share.
#pragma once

#include <string>
#include <vector>

#include "commands/atlas_arguments.hpp"
#include "hibana/graph/routes/distances.hpp"

namespace hibana::cli {

class RouteArguments : public AtlasArguments {
 public:
  /// Reads GRAPH without its capacities, which no route depends on.
  [[nodiscard]] graph::Atlas load_costs(Invocation& invocation) const;

  /// The notices of an earlier reading, which `load_costs` does not repeat.
  graph::Notices shown;
};

/// --limit
Argument limit_flag(graph::DistanceOptions& options, std::string help);

/// The cells of a route after its cost. With no vertices, they are empty.
void write_route(RowWriter& rows, const std::vector<Id>& vertices,
                 const std::vector<std::string>& links);

}  // namespace hibana::cli
