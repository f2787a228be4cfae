#include "graph/graph_model.hpp"

#include <gtest/gtest.h>

#include "graph/random_graphs.hpp"

namespace hibana::graph {

ModelGraph Model::load(Context& context, int partitions) const {
  std::vector<Edge<Number>> rows;
  for (const auto& [link, from, to, value] : links) {
    const bool turn = direction == Direction::undirected && link % 2 == 0;
    rows.push_back({turn ? to : from, turn ? from : to, value});
  }
  const std::vector<std::pair<Id, Number>> values(vertices.begin(), vertices.end());
  return ModelGraph::from_datasets(context.parallelize(values, 2), context.parallelize(rows, 3),
                                   {direction, partitions});
}

void Model::expect(const ModelGraph& graph) const {
  EXPECT_EQ(graph.vertices().collect(),
            (std::vector<std::pair<Id, Number>>(vertices.begin(), vertices.end())));
  std::vector<Triplet<Number, Number>> triplets;
  for (const auto& [link, from, to, value] : links)
    triplets.push_back({link, from, to, value, vertices.at(from), vertices.at(to)});
  EXPECT_EQ(graph.triplets().collect(), triplets);

  std::uint64_t edges = 0;  // These show the second direction of each cable too.
  for (const auto& [id, stored] : graph.collect_edges(Incidence::out).vertices().collect()) {
    std::vector<Link> found;
    for (const auto& [link, e] : stored) found.push_back({link, e.from, e.to, e.value});
    EXPECT_EQ(found, around(id, Incidence::out));
    edges += found.size();
  }
  const GraphSummary summary = graph.summary();
  const bool negative = std::ranges::any_of(links, [](auto& link) { return link.value < 0; });
  EXPECT_EQ(std::tuple(summary.vertices, summary.links, summary.edges, summary.direction,
                       summary.negative_values),
            std::tuple(vertices.size(), links.size(), edges, direction, negative));
}

void for_models(Context& context,
                const std::function<void(const Model&, const ModelGraph&)>& check) {
  for (int seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937_64 random(seed);
    const auto plain = random_graph<Number>(random, [&] { return Number(random() % 100); });
    const auto id = [&](VertexId v) {
      return seed % 3 == 0 ? Id(v + 1) : seed % 3 == 1 ? Id(v * v) : Id("v" + std::to_string(v));
    };
    Model model{.direction = seed % 2 == 0 ? Direction::directed : Direction::undirected};
    for (VertexId v = 0; v < plain.vertices; ++v) model.vertices[id(v)] = Number(random() % 100);
    for (const auto& [from, to, value] : plain.rows) {
      Model::Link link{static_cast<LinkId>(model.links.size()), id(from), id(to), value};
      if (model.direction == Direction::undirected && link.to < link.from)
        std::swap(link.from, link.to);
      model.links.push_back(link);
    }
    check(model, model.load(context, 1 + ((seed + 1) % 5)));
  }
}

}  // namespace hibana::graph
