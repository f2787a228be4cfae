#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "hibana/graph/traffic/loads.hpp"
#include "hibana/io/table_options.hpp"

namespace hibana::graph {

/// A demand that means the same in two networks. One that lacks an end leaves it unrouted.
struct NamedDemand {
  Id from;
  Id to;
  double volume;
};

/// As `load_demands`, where a vertex need only be in one of the networks. Where they disagree on an
/// id, it means the vertex of `before`.
[[nodiscard]] std::vector<NamedDemand> load_named_demands(const std::string& path,
                                                          const Atlas& before, const Atlas& after,
                                                          Notices& notices,
                                                          const TableOptions& options = {});

/// One arc in two networks. It is `no_arc` in a network that lacks it.
struct ArcPair {
  ArcId before;
  ArcId after;
};

struct Comparison {
  Loads before;
  Loads after;
  /// The positions of the demands whose links or cost differ, ascending.
  std::vector<std::size_t> moved;
  /// Every arc of the first network, then those that only the second has.
  std::vector<ArcPair> arcs;
};

/// Routes the demands over both networks. Vertices are matched by name, and links by their ends
/// and, if both networks name links, their name. Parallel links that this leaves alike are matched
/// by cost, and then in file order.
[[nodiscard]] Comparison compare(Context& context, const Atlas& before, const Atlas& after,
                                 std::span<const NamedDemand> demands);

}  // namespace hibana::graph
