// What the commands distances, route, matrix and index share.
#pragma once

#include <string>
#include <vector>

#include "commands/atlas_arguments.hpp"
#include "hibana/graph/index.hpp"
#include "hibana/graph/routes/distances.hpp"

namespace hibana::cli {

class RouteArguments : public AtlasArguments {
 public:
  /// As for any atlas, and --costs.
  std::vector<Argument> around(std::vector<Argument> own);

  [[nodiscard]] bool is_index() const { return graph::RouteIndex::is_in(path()); }
  /// Whether the flags ask for other costs or closures than GRAPH has.
  [[nodiscard]] bool is_changed() const;

  /// Reads GRAPH, or the network of an index, without capacities, which no route depends on.
  [[nodiscard]] graph::Atlas load_costs(Invocation& invocation) const;
  /// Opens GRAPH as an index, and applies the changes.
  [[nodiscard]] graph::RouteIndex load_index(Invocation& invocation,
                                             const graph::OpenOptions& opening = {}) const;

  /// The notices of an earlier reading, which `load_costs` does not repeat.
  graph::Notices shown;
  /// Whether to lift the closures that an index was saved with.
  bool reopen = false;

 private:
  void check_flags(const graph::Atlas& stored) const;
  void change_stored(const Invocation& invocation, graph::Atlas& stored,
                     graph::Notices& notices) const;
  void apply_costs(const Invocation& invocation, graph::Atlas& atlas,
                   graph::Notices& notices) const;

  std::optional<std::string> costs_;
};

/// --limit
Argument limit_flag(graph::DistanceOptions& options, std::string help);

/// The cells of a route after its cost. With no vertices, they are empty.
void write_route(RowWriter& rows, const std::vector<Id>& vertices,
                 const std::vector<std::string>& links);

}  // namespace hibana::cli
