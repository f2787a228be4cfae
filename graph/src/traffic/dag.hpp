#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "hibana/graph/atlas/dijkstra.hpp"
#include "traffic/study.hpp"

namespace hibana::graph::traffic {

/// How far a vertex is from a destination. Traffic only ever moves to a lesser distance.
struct Distance {
  Cost cost = unreachable;
  std::uint32_t hops = 0;

  auto operator<=>(const Distance&) const = default;
};

/// The routing rule: whether an arc that costs `cost` carries traffic between two such distances.
inline bool leads_on(Distance from, Cost cost, Distance to) {
  return from.cost - cost == to.cost && from.cost != unreachable &&
         (cost > 0 || to.hops < from.hops);
}

struct NextHop {
  VertexId vertex;
  ArcId arc;
};

/// Every cheapest route to one destination, and the traffic on them.
struct Dag {
  struct Node {
    Flow flow = 0;  ///< What starts at the vertex or passes through it.
    Cost cost = unreachable;
    std::uint32_t hops = 0;
    std::uint32_t first = 0;  ///< Where its next hops start.
  };

  VertexId destination = no_vertex;
  std::vector<Node> nodes;  ///< For each vertex, and one more that ends the last one's hops.
  std::vector<NextHop> next_hops;

  [[nodiscard]] Distance distance(VertexId vertex) const {
    return {nodes[vertex].cost, nodes[vertex].hops};
  }
  [[nodiscard]] std::span<const NextHop> next(VertexId vertex) const {
    return {next_hops.data() + nodes[vertex].first, next_hops.data() + nodes[vertex + 1].first};
  }
  /// Whether traffic may enter the vertex.
  [[nodiscard]] bool admits(const Atlas& atlas, VertexId vertex) const {
    return atlas.zones[vertex] == 0 || vertex == destination;
  }
};

/// Makes one DAG after another in the same memory.
class DagBuilder {
 public:
  explicit DagBuilder(const Study& study) : study_(&study), search_(study.atlas) {}

  /// A DAG with no traffic, which lasts until the next call.
  Dag& build(VertexId destination);
  /// The vertices that reach the last destination, each after its next hops.
  [[nodiscard]] std::span<const VertexId> nearest_first() const { return search_.settled(); }

 private:
  const Study* study_;
  Dijkstra search_;
  Dag dag_;
};

}  // namespace hibana::graph::traffic
