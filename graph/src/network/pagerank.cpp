#include "hibana/graph/network.hpp"
#include "network/columns.hpp"

namespace hibana::graph {

Dataset<PageRanks> Network::pagerank(const PageRankOptions& options) const {
  notice_direction();
  PageRankOptions known = options;
  for (Id& source : known.sources) source = require_vertex(source);
  const auto ranks = [&](const auto& links) { return graph::pagerank(links, known).values(); };
  return detail::column_of(*this, std::visit(ranks, graph_));
}

}  // namespace hibana::graph
