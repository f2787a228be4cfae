// Each operator against a plain model, on seeded random multigraphs.

#include <gmock/gmock.h>

#include <cmath>

#include "graph/graph_model.hpp"
#include "hibana/graph/components.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::graph {
namespace {

using ::testing::HasSubstr;
using Operators = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Operators, testing::every_master());
using View = TripletView<Number, Number>;

Number digest(IdView id) { return static_cast<Number>(id.hash() % 1000); }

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
  });
}

TEST_P(Operators, SubgraphsAndMasksKeepLinkIds) {
  for_models(context, [&](const Model& model, const ModelGraph& graph) {
    const auto cut = [&](int k) {
      return graph.subgraph([](IdView id, Number v, int n) { return (digest(id) + v) % n != 0; },
                            [](const View& t, int n) { return (t.link + t.to_value) % n != 0; }, k);
    };
    for (const int k : {1, 4}) {  // 1 leaves nothing.
      const Model part = model.only(
          [&](const Id& id) { return (digest(id.view()) + model.vertices.at(id)) % k != 0; },
          [&](const auto& link) { return (link.link + model.vertices.at(link.to)) % k != 0; });
      const ModelGraph sub = cut(k);
      part.expect(sub);
      const ModelGraph moved = sub.repartition(3);
      part.expect(moved);
      part.expect(graph.mask(moved));
      const auto has_ends = [&](const auto& link) {
        return std::ranges::any_of(
            part.links, [&](auto& kept) { return model.joins(link, kept.from, kept.to); });
      };
      model.only([&](const Id& id) { return part.vertices.contains(id); }, has_ends)
          .expect(graph.mask(moved, MatchBy::ends));
      EXPECT_EQ(components(sub).vertices().collect(),
                components(part.load(context, 2)).vertices().collect());
    }
    model.only([](auto&) { return true; }, [](auto& link) { return link.from != link.to; })
        .expect(graph.remove_loops());
  });
}

TEST_P(Operators, MaskRefusesTheLinkIdsOfAnUnrelatedGraph) {
  const auto graph = Model{.links = {{0, "a", "b", 1}, {1, "b", "c", 1}}}.load(context, 2);
  const auto other = Model{.links = {{0, "b", "c", 1}}}.load(context, 1);
  EXPECT_THAT(testing::input_error_of([&] { graph.mask(other).compute(); }),
              HasSubstr("link 0 joins other vertices"));
}

TEST_P(Operators, ReversesAndMergesParallelLinks) {
  for_models(context, [](const Model& model, const ModelGraph& graph) {
    Model turned = model;
    for (auto& link : turned.links) {
      if (model.direction == Direction::directed) std::swap(link.from, link.to);
    }
    turned.expect(graph.reverse());

    const auto merge = [](Number so_far, Number next) { return ((so_far * 3) + next) % 10007; };
    Model merged{model.direction, model.vertices};
    for (const auto& link : model.links) {
      const auto first = std::ranges::find_if(
          merged.links, [&](auto& kept) { return model.joins(kept, link.from, link.to); });
      if (first == merged.links.end()) {
        merged.links.push_back(link);
      } else {
        first->value = merge(first->value, link.value);
      }
    }
    merged.expect(graph.merge_parallel_edges(merge));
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
  if (link % 4 != 0) messages.to_end = value + static_cast<M>(from_value) / 7;
  return messages;
}

template <class M>
void expect_sums(const Model& model, const ModelGraph& graph) {
  std::map<Id, std::optional<M>> sums;
  for (const auto& [id, value] : model.vertices) sums[id];
  for (const auto& [link, from, to, value] : model.links) {
    const auto sent = messages_of(link, static_cast<M>(value), model.vertices.at(from));
    if (sent.to_start) sums[from] = sums[from].value_or(0) + *sent.to_start;
    if (sent.to_end) sums[to] = sums[to].value_or(0) + *sent.to_end;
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
