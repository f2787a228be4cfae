#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "hibana/graph/graph.hpp"

namespace hibana::graph {

/// A graph on the ids 0 to `vertices - 1`, so that each id is also its `VertexId`.
template <class E>
struct PlainGraph {
  struct Row {
    VertexId from;
    VertexId to;
    E weight;
  };

  VertexId vertices = 0;
  std::vector<Row> rows;
  Direction direction = Direction::directed;

  /// Calls `visit(from, to, weight, link)` for each direction of each row.
  void for_each_edge(auto visit) const {
    for (LinkId link = 0; const auto& [from, to, weight] : rows) {
      visit(from, to, weight, link);
      if (direction == Direction::undirected && from != to) visit(to, from, weight, link);
      ++link;
    }
  }

  [[nodiscard]] Graph<None, E> load(Context& context, int partitions) const {
    const auto ids =
        context.range(vertices).map([](std::int64_t v) { return std::pair{Id(v), None{}}; });
    const auto edges = context.parallelize(rows, 3).map(
        [](const Row& row) { return Edge<E>{row.from, row.to, row.weight}; });
    return Graph<None, E>::from_datasets(ids, edges,
                                         {.direction = direction, .partitions = partitions});
  }
};

/// With loops, parallel links, isolated vertices and a few hubs.
template <class E>
PlainGraph<E> random_graph(std::mt19937_64& random, auto weight) {
  PlainGraph<E> graph{.vertices = static_cast<VertexId>(1 + random() % 300),
                      .direction = random() % 2 == 0 ? Direction::directed : Direction::undirected};
  const auto vertex = [&] {
    return static_cast<VertexId>(random() % (random() % 3 == 0 ? 2 : 1000) % graph.vertices);
  };
  for (auto links = random() % (std::uint64_t{graph.vertices} * 8); links > 0; --links) {
    graph.rows.push_back({vertex(), vertex(), weight()});
  }
  return graph;
}

/// A grid with gaps, whose ids tell nothing of where a vertex lies.
inline PlainGraph<std::uint32_t> shuffled_grid(std::mt19937_64& random, VertexId side) {
  std::vector<VertexId> ids(std::size_t{side} * side);
  std::ranges::iota(ids, 0U);
  std::ranges::shuffle(ids, random);
  PlainGraph<std::uint32_t> graph{.vertices = side * side, .direction = Direction::undirected};
  for (VertexId v = 0; v < graph.vertices; ++v) {
    for (const VertexId next : {v % side + 1 < side ? v + 1 : graph.vertices, v + side}) {
      if (next >= graph.vertices || random() % 5 == 0) continue;
      graph.rows.push_back({ids[v], ids[next], static_cast<std::uint32_t>(random() % 20)});
    }
  }
  return graph;
}

template <class V, class E>
std::vector<V> values_of(const Graph<V, E>& graph) {
  return graph.vertices()
      .map([](const std::pair<Id, V>& vertex) { return vertex.second; })
      .collect();
}

}  // namespace hibana::graph
