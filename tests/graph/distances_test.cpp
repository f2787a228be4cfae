#include <gmock/gmock.h>

#include <boost/graph/bellman_ford_shortest_paths.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>

#include "graph/small_atlases.hpp"
#include "hibana/graph/routes.hpp"
#include "support/masters.hpp"

namespace hibana::graph {
namespace {

using namespace small_atlases;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Matrices = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Matrices, testing::every_master());

/// Empty if the source reaches a negative cycle.
std::vector<Cost> boost_costs(const Atlas& atlas, VertexId source) {
  std::vector<std::pair<VertexId, VertexId>> ends;
  std::vector<AtlasArc> arcs;
  for (ArcId id = 0; id < atlas.arcs.size(); ++id) {
    const AtlasArc& arc = atlas.arcs[id];
    if (atlas.closed_arcs[id] == 0 && (atlas.zones[arc.from] == 0 || arc.from == source)) {
      ends.emplace_back(arc.from, arc.to);
      arcs.push_back(arc);
    }
  }
  boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, AtlasArc> graph(
      boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), arcs.begin(),
      atlas.vertex_count());
  std::vector<Cost> costs(atlas.vertex_count(), unreachable);
  if (atlas.closed_vertices[source] == 0) costs[source] = 0;
  const auto map =
      boost::make_iterator_property_map(costs.begin(), get(boost::vertex_index, graph));
  const bool has_no_cycle = boost::bellman_ford_shortest_paths(
      graph, costs.size(), boost::distance_map(map).weight_map(get(&AtlasArc::cost, graph)));
  if (!has_no_cycle) costs.clear();
  return costs;
}

std::vector<std::vector<Cost>> all_by_boost(const Atlas& atlas) {
  std::vector<std::vector<Cost>> costs;
  for (const VertexId source : all_vertices(atlas)) costs.push_back(boost_costs(atlas, source));
  return costs;
}

TEST(AtlasDistances, TheNearestOriginWithinALimitIsThatOfBoostInBothDirections) {
  for (unsigned seed = 0; seed < 1000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const Atlas atlas = random_atlas(seed, 25, 70);
    const auto costs = all_by_boost(atlas);
    const auto origins =
        seed % 4 == 0 ? std::vector<VertexId>{3} : std::vector<VertexId>{3, 9, 17, 9};
    const DistanceOptions options{seed % 11 < 4 ? std::optional(Decimal{45, 2}) : std::nullopt};
    const Cost limit = options.limit ? 4 : unreachable;
    ASSERT_EQ(atlas.scale, 1);
    for (const bool to : {false, true}) {
      const auto found = (to ? distances_to : distances_from)(atlas, origins, options);
      for (const VertexId vertex : all_vertices(atlas)) {
        const auto with = [&](VertexId end) {
          return to ? costs[vertex][end] : costs[end][vertex];
        };
        const Cost least = with(std::ranges::min(origins, {}, with));
        ASSERT_EQ(found[vertex].cost, least > limit ? unreachable : least) << vertex;
        if (found[vertex].cost == unreachable) continue;
        EXPECT_EQ(with(found[vertex].origin), least);
      }
    }
  }
}

TEST(AtlasDistances, ANegativeCycleIsRefusedExactlyWhenBoostFindsOne) {
  int refused = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<LinkSpec> rows{{0, 1}};
    while (rows.size() < 22) {
      rows.push_back({random() % 12, random() % 12, {static_cast<int>(random() % 12) - 3}});
    }
    const Atlas atlas = make_atlas(rows);
    std::vector<Cost> costs;
    try {
      for (const Distance& found : distances_from(atlas, {{0}})) costs.push_back(found.cost);
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr(") costs -"));
      ++refused;
    }
    ASSERT_EQ(costs, boost_costs(atlas, 0));
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(refused, 900);
}

std::vector<PairCost> rows_of(const Dataset<std::vector<PairCost>>& blocks) {
  std::vector<PairCost> rows;
  for (const auto& block : blocks.collect()) rows.append_range(block);
  return rows;
}

TEST_P(Matrices, RowsAreThoseOfBoostInTheOrderAskedWhateverTheShape) {
  for (unsigned seed = 0; seed < 42 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const auto atlas = context.broadcast(random_atlas(seed, 25, 70));
    const auto costs = all_by_boost(*atlas);
    const DistanceOptions options{seed % 4 < 2 ? std::optional(Decimal{4, 1}) : std::nullopt};
    const auto all = all_vertices(*atlas);
    const std::vector<VertexId> few{20, 3, 20};
    for (const auto& [from, to] : {std::pair(all, all), std::pair(all, few), std::pair(few, all)}) {
      std::vector<VertexPair> pairs;
      std::vector<PairCost> expected;
      for (const VertexId start : from) {
        for (const VertexId end : to) {
          const Cost cost = costs[start][end];
          pairs.push_back({start, end});
          expected.push_back({start, end, options.limit && cost > 4 ? unreachable : cost});
        }
      }
      EXPECT_EQ(rows_of(pair_costs(context, atlas, pairs, options)), expected);
      std::erase_if(expected, [&](auto& row) { return options.limit && row.cost == unreachable; });
      EXPECT_EQ(rows_of(cost_matrix(context, atlas, from, to, options)), expected);
    }
  }
}

TEST_P(Matrices, AnAstronomicalOneIsRefusedUnlessALimitThinsIt) {
  const auto atlas = context.broadcast(make_atlas({{"a", "b", {5}}}));
  const std::vector<VertexId> from(400'000, 0);
  const std::vector<VertexId> to(400'000, 1);
  EXPECT_THAT([&] { (void)cost_matrix(context, atlas, from, to); },
              ThrowsMessage<InputError>(HasSubstr("limit of 100000000000 rows")));
  EXPECT_TRUE(rows_of(cost_matrix(context, atlas, from, to, {.limit = Decimal{4}})).empty());
}

}  // namespace
}  // namespace hibana::graph
