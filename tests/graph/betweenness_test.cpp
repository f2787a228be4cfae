#include <gmock/gmock.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/betweenness_centrality.hpp>

#include "graph/small_atlases.hpp"
#include "hibana/graph/betweenness/atlas.hpp"
#include "support/masters.hpp"

namespace hibana::graph {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;
using ::testing::ThrowsMessage;
using Betweenness = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Betweenness, testing::every_master());

/// Whether links that cost 0 lead from one vertex to another.
std::vector<std::vector<bool>> free_reach(const Atlas& atlas) {
  std::vector reach(atlas.vertex_count(), std::vector<bool>(atlas.vertex_count()));
  for (VertexId pass = 0; pass < reach.size(); ++pass) {
    for (VertexId from = 0; from < reach.size(); ++from) {
      for (const Step& step : atlas.out[from]) {
        if (step.cost != 0 || atlas.zones[from] != 0) continue;
        for (VertexId to = 0; to < reach.size(); ++to) {
          if (to == step.vertex || reach[step.vertex][to]) reach[from][to] = true;
        }
      }
    }
  }
  return reach;
}

/// Of vertices and of links, from a list of every route. Each pair adds `weight`.
std::pair<std::vector<double>, std::vector<double>> by_brute_force(const Atlas& atlas,
                                                                   double weight) {
  const auto reach = free_reach(atlas);
  const auto rank = [&](const AtlasRoute& route) {
    int on_free_cycles = 0;
    for (std::size_t i = 0; i < route.links.size(); ++i) {
      const VertexId from = route.vertices[i];
      on_free_cycles += atlas.arcs[atlas.links[route.links[i]].arc].cost == 0 &&
                        atlas.zones[from] == 0 && reach[route.vertices[i + 1]][from];
    }
    return std::pair(route.cost, on_free_cycles);
  };
  std::vector<double> vertices(atlas.vertex_count());
  std::vector<double> links(atlas.links.size());
  for (std::size_t pair = 0; pair < vertices.size() * vertices.size(); ++pair) {
    auto routes = small_atlases::every_route(atlas, pair / vertices.size(), pair % vertices.size());
    if (routes.empty()) continue;
    const auto best = rank(std::ranges::min(routes, {}, rank));
    std::erase_if(routes, [&](const AtlasRoute& route) { return rank(route) != best; });
    const double share = weight / static_cast<double>(routes.size());
    for (const AtlasRoute& route : routes) {
      for (const LinkId link : route.links) links[link] += share;
      for (std::size_t i = 1; i < route.links.size(); ++i) vertices[route.vertices[i]] += share;
    }
  }
  return {vertices, links};
}

TEST_P(Betweenness, AgreesWithAListOfEveryRoute) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    if (seed % 3 == 1) continue;  // Those have negative costs.
    SCOPED_TRACE(seed);
    const Atlas atlas = small_atlases::random_atlas(seed, 8, 20);
    const auto [vertices, links] = by_brute_force(atlas, seed % 3 == 0 ? 0.5 : 1);
    ASSERT_THAT(betweenness(context, atlas), Pointwise(DoubleNear(1e-12), vertices));
    ASSERT_THAT(link_betweenness(context, atlas), Pointwise(DoubleNear(1e-12), links));
  }
}

/// 150 vertices, with costs from 1 to `dearest`.
Atlas random_multigraph(unsigned seed, unsigned dearest) {
  std::mt19937 random(seed);
  std::vector<LinkSpec> rows;
  for (int link = 0; link < 700; ++link) {
    rows.push_back({link % 150, random() % 150, {1 + static_cast<Cost>(random() % dearest)}});
  }
  return make_atlas(rows);
}

TEST_P(Betweenness, AgreesWithBoost) {
  for (const unsigned dearest : {1, 3, 1'000'000}) {
    const Atlas atlas = random_multigraph(dearest, dearest);
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, AtlasArc>
        theirs(atlas.vertex_count());
    for (const AtlasArc& arc : atlas.arcs) add_edge(arc.from, arc.to, arc, theirs);
    std::vector<double> vertices(atlas.vertex_count());
    std::vector<double> links(atlas.links.size());
    const auto index = get(boost::vertex_index, theirs);
    const auto link = get(&AtlasArc::link, theirs);
    boost::brandes_betweenness_centrality(
        theirs, boost::centrality_map(boost::make_iterator_property_map(vertices.begin(), index))
                    .edge_centrality_map(boost::make_iterator_property_map(links.begin(), link))
                    .weight_map(get(&AtlasArc::cost, theirs)));
    EXPECT_THAT(betweenness(context, atlas), Pointwise(DoubleNear(1e-9), vertices));
    EXPECT_THAT(link_betweenness(context, atlas), Pointwise(DoubleNear(1e-9), links));
  }
}

TEST_P(Betweenness, IsTheSameToTheLastBitOnAnyLayout) {
  const Atlas atlas = random_multigraph(1, 2);
  Context other({.master = "local[1]", .partitions = 7});
  for (const BetweennessOptions options : {BetweennessOptions{}, {.samples = 40, .seed = 5}}) {
    EXPECT_EQ(betweenness(context, atlas, options), betweenness(other, atlas, options));
    EXPECT_EQ(link_betweenness(context, atlas, options), link_betweenness(other, atlas, options));
  }
}

TEST_P(Betweenness, SamplesEstimateWithoutBias) {
  const Atlas atlas = make_atlas(small_atlases::grid(7, 1), {.direction = Direction::undirected});
  const auto exact = betweenness(context, atlas);
  EXPECT_EQ(betweenness(context, atlas, {.samples = 1000}), exact);
  EXPECT_NE(betweenness(context, atlas, {.samples = 10}), exact);
  double centre = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    centre += betweenness(context, atlas, {.samples = 10, .seed = seed})[24] / 100;
  }
  EXPECT_NEAR(centre, exact[24], exact[24] / 20);
}

TEST_P(Betweenness, CountsMoreRoutesThanADoubleCan) {
  constexpr int length = 1200;  // With 2^1200 routes from end to end.
  std::vector<LinkSpec> rows;
  std::vector<double> vertices;
  std::vector<double> links;
  for (int v = 0; v < length; ++v) {
    rows.insert(rows.end(), 2, {v, v + 1});
    vertices.push_back(v * (length - v));
    links.insert(links.end(), 2, (v + 1) * (length - v) / 2.0);
  }
  vertices.push_back(0);
  const Atlas atlas = make_atlas(rows);
  EXPECT_EQ(betweenness(context, atlas), vertices);
  EXPECT_EQ(link_betweenness(context, atlas), links);
}

TEST(BetweennessLimits, WhatCannotBeAnsweredIsRefusedWithTheCure) {
  Context context({.master = "local[1]"});
  const auto refuses = [&](const std::vector<LinkSpec>& rows, const char* cause) {
    const Atlas atlas = make_atlas(rows, {.direction = Direction::undirected});
    EXPECT_THAT([&] { return betweenness(context, atlas); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  refuses({{"a", "b", {-1}, "west"}}, "link west costs -1");
  std::vector<LinkSpec> rows(9, {"a", "b", {0}});
  rows.push_back({"b", "c", {cost_bound / 4}});
  refuses(rows, "too many digits");
  refuses(small_atlases::grid(710, 1), "--samples");
}

}  // namespace
}  // namespace hibana::graph
