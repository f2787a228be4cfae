#include "hibana/graph/breadth_first.hpp"

#include "hibana/graph/network.hpp"
#include "network/columns.hpp"

namespace hibana::graph {

Dataset<HopCounts> Network::breadth_first(const Id& source) const {
  require_direction();
  const Id start = require_vertex(source);
  const auto search = [&](const auto& links) {
    return graph::breadth_first(links, start).values();
  };
  const auto as_reals = [](const Array<std::uint32_t>& hops) {
    Array<double> reals(hops.size());
    std::ranges::transform(hops, reals.begin(), [](std::uint32_t count) -> double {
      return count == BreadthFirst::unreached ? std::numeric_limits<double>::infinity() : count;
    });
    return reals;
  };
  return detail::column_of(*this, std::visit(search, graph_from(start)).map(as_reals));
}

}  // namespace hibana::graph
