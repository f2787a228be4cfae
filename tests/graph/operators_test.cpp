// The operators that list, map, join and gather, against a plain model, on seeded random
// multigraphs.

#include <gmock/gmock.h>

#include "graph/graph_model.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::graph {
namespace {

using ::testing::HasSubstr;
using Operators = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Operators, testing::every_master());

TEST_P(Operators, ListsAndMaps) {
  for_models(context, [](const Model& model, const ModelGraph& graph) {
    model.expect(graph);
    std::vector<Model::Link> links;
    for (const auto& [link, edge] : graph.links().collect())
      links.push_back({link, edge.from, edge.to, edge.value});
    EXPECT_EQ(links, model.links);
    EXPECT_TRUE(std::ranges::equal(graph.edges().collect(), links, [](auto& edge, auto& link) {
      return edge.from == link.from && edge.to == link.to && edge.value == link.value;
    }));

    Model mapped = model;
    for (auto& [id, value] : mapped.vertices) value = (value * 7) + digest(id.view());
    for (auto& [link, from, to, value] : mapped.links) {
      value += link + digest(from.view()) - (2 * digest(to.view()));
      value += mapped.vertices[from] - (3 * mapped.vertices[to]);
    }
    mapped.expect(
        graph.map_vertices([](IdView id, Number v, int k) { return (v * k) + digest(id); }, 7)
            .map_edges([](const EdgeView<Number>& e) {
              return e.value + e.link + digest(e.from) - (2 * digest(e.to));
            })
            .map_triplets([](const View& t) { return t.value + t.from_value - (3 * t.to_value); }));
  });
}

TEST_P(Operators, JoinsVerticesWithTheLastRowOfEach) {
  for_models(context, [&](const Model& model, const ModelGraph& graph) {
    std::vector<std::pair<Id, Number>> rows{{"stranger", 1}, {-5, 2}};
    std::map<Id, Number> last;
    for (const auto& link : model.links) {
      if (link.link % 3 == 0) last[link.to] = rows.emplace_back(link.to, link.link).second;
    }
    const auto data = context.parallelize(rows, 5);
    Model joined = model;
    for (const auto& [id, match] : last) joined.vertices[id] -= match;
    const auto minus = [](IdView /*id*/, Number value, Number match) { return value - match; };
    joined.expect(graph.join_vertices(data, minus));
    const auto inner = graph.inner_join_vertices(data, minus);
    joined.only([&](const Id& id) { return last.contains(id); }, [](auto&) { return true; })
        .expect(inner);

    Model zeros = model;
    for (auto& [id, value] : zeros.vertices) value = 0;
    zeros.expect(graph.zip_vertices(graph, minus));
    zeros.expect(graph.zip_vertices(graph.reverse(), minus));
    if (last.size() == model.vertices.size()) return;
    EXPECT_THAT(testing::input_error_of([&] { graph.zip_vertices(inner, minus).compute(); }),
                HasSubstr("the other graph has no vertex"));
  });
}

TEST_P(Operators, JoinsEdgesByLinkAndByEnds) {
  for_models(context, [&](const Model& model, const ModelGraph& graph) {
    std::vector<std::pair<LinkId, Number>> by_link{{no_link - 1, 1}, {0, 99}};
    std::vector<Edge<Number>> by_ends{{"no", "where", 1}};
    Model joined = model;
    for (auto& link : joined.links) {
      if (link.link % 2 == 0) link.value -= by_link.emplace_back(link.link, link.link + 5).second;
      if (link.link % 5 == 0) by_ends.push_back({link.to, link.from, link.link});
    }
    for (auto& link : joined.links) {
      Number match = -1;
      for (const auto& row : by_ends) {
        if (model.joins(link, row.from, row.to)) match = row.value;
      }
      link.value += 1000 * match;
    }
    const auto minus = [](const auto& edge, Number match) { return edge.value - match; };
    const auto add = [](const auto& edge, std::optional<Number> match) {
      return edge.value + (1000 * match.value_or(-1));
    };
    joined.expect(graph.join_edges(context.parallelize(by_link, 4), minus)
                      .outer_join_edges(context.parallelize(by_ends, 4), add));

    Model even = model.only([](auto&) { return true; }, [](auto& l) { return l.link % 2 == 0; });
    for (auto& link : even.links) link.value -= link.link + 5;
    even.expect(graph.inner_join_edges(context.parallelize(by_link, 4), minus));
  });
}

TEST_P(Operators, CountsAndCollectsNeighbours) {
  for_models(context, [](const Model& model, const ModelGraph& graph) {
    for (const Incidence incidence : {Incidence::out, Incidence::in, Incidence::both}) {
      const auto degrees = graph.degrees(incidence).vertices().collect();
      const auto ids = graph.collect_neighbour_ids(incidence).vertices().collect();
      const auto neighbours = graph.collect_neighbours(incidence).vertices().collect();
      for (std::size_t v = 0; const auto& [id, value] : model.vertices) {
        std::vector<std::pair<Id, Number>> expected;
        for (const auto& link : model.around(id, incidence)) {
          const Id& other = link.from == id ? link.to : link.from;
          expected.emplace_back(other, model.vertices.at(other));
        }
        EXPECT_EQ(degrees.at(v).second, expected.size());
        EXPECT_TRUE(std::ranges::equal(ids.at(v).second, std::views::keys(expected)));
        EXPECT_EQ(neighbours.at(v++).second, expected);
      }
    }
  });
}

template <class M>
EdgeMessages<M> messages_of(LinkId link, M value, Number from_value) {
  EdgeMessages<M> messages;
  if (link % 3 != 0) messages.to_start = value / 3;
  if (link % 4 != 0) messages.to_end = value + (static_cast<M>(from_value) / 7);
  return messages;
}

template <class M>
void expect_sums(const Model& model, const ModelGraph& graph) {
  std::map<Id, std::optional<M>> sums;
  for (const auto& [id, value] : model.vertices) sums[id];
  auto by_start = model.links;
  std::ranges::stable_sort(by_start, {}, &Model::Link::from);
  for (const bool at_start : {true, false}) {
    for (const auto& [link, from, to, value] : by_start) {
      const auto sent = messages_of(link, static_cast<M>(value), model.vertices.at(from));
      auto& sum = sums[at_start ? from : to];
      if (const auto message = at_start ? sent.to_start : sent.to_end)
        sum = sum.value_or(0) + *message;
    }
  }
  const auto send = [](const View& t) {
    return messages_of(t.link, static_cast<M>(t.value), t.from_value);
  };
  EXPECT_EQ(graph.aggregate_messages(send, std::plus{}).vertices().collect(),
            (std::vector<std::pair<Id, std::optional<M>>>(sums.begin(), sums.end())));
}

TEST_P(Operators, AggregatesIntegersAndRoundsRealsAlikeOnAnyLayout) {
  for_models(context, expect_sums<Number>);
  for_models(context, expect_sums<double>);
}

}  // namespace
}  // namespace hibana::graph
