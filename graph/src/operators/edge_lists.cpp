#include "hibana/graph/edge_lists.hpp"

#include <numeric>
#include <ranges>

namespace hibana::graph::local {

EdgeLists::EdgeLists(VertexId vertices, std::span<const LocalEdge> edges, VertexId LocalEdge::* own,
                     bool both_ways)
    : starts_(std::size_t{vertices} + 1, 0), edges_(edges.size() * (both_ways ? 2 : 1)) {
  const auto backwards = [&](auto visit) {
    for (const LocalEdge& edge : edges | std::views::reverse) {
      if (both_ways) visit(LocalEdge{edge.to, edge.from, edge.index});
      visit(edge);
    }
  };
  backwards([&](const LocalEdge& edge) { ++starts_[edge.*own]; });
  std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
  backwards([&](const LocalEdge& edge) { edges_[--starts_[edge.*own]] = edge; });
}

}  // namespace hibana::graph::local
