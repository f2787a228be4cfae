#include <gmock/gmock.h>

#include <numeric>
#include <random>
#include <set>
#include <tuple>

#include "hibana/graph/atlas/dijkstra.hpp"
#include "hibana/graph/atlas/draft.hpp"
#include "hibana/graph/atlas/weak_points.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::graph {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::input_error_of;

/// With loops, parallel links, zero costs and ties.
Atlas drawn_atlas(std::mt19937& random) {
  const auto vertices = 1 + (random() % 12);
  AtlasSpec spec{.direction = random() % 2 == 0 ? Direction::directed : Direction::undirected};
  for (unsigned v = 0; v < vertices; ++v)
    (random() % 6 == 0 ? spec.zones : spec.vertices).emplace_back(v);
  std::vector<LinkSpec> links;
  for (auto count = random() % (3 * vertices); count > 0; --count) {
    links.push_back(
        {random() % vertices, random() % vertices, {static_cast<std::int64_t>(random() % 4), 1}});
  }
  return make_atlas(links, spec);
}

using Label = std::tuple<Cost, std::uint32_t, ArcId>;

std::vector<Label> bellman_ford(const Atlas& atlas, VertexId source, bool backward) {
  std::vector<Label> labels(atlas.vertex_count(), {unreachable, 0, no_arc});
  labels[source] = {0, 0, no_arc};
  for (VertexId round = 0; round <= atlas.vertex_count(); ++round) {
    for (ArcId id = 0; id < atlas.arcs.size(); ++id) {
      const AtlasArc& arc = atlas.arcs[id];
      const auto [near, far] = backward ? std::pair(arc.to, arc.from) : std::pair(arc.from, arc.to);
      const auto [cost, hops, via] = labels[near];
      if (cost == unreachable || (near != source && atlas.zones[near] != 0)) continue;
      labels[far] = std::min(labels[far], Label{cost + arc.cost, hops + 1, id});
    }
  }
  return labels;
}

TEST(Atlases, DijkstraAgreesWithBellmanFordOnCostsHopsAndTies) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Atlas atlas = drawn_atlas(random);
    Dijkstra search(atlas);
    for (VertexId source = 0; source < atlas.vertex_count(); ++source) {
      const bool backward = random() % 2 == 0;
      search.run(source, {.target = 0});  // It must leave nothing behind.
      search.run(source, {.backward = backward});
      std::vector<Label> found;
      for (VertexId v = 0; v < atlas.vertex_count(); ++v)
        found.emplace_back(search.cost(v), search.hops(v), search.via(v));
      ASSERT_EQ(found, bellman_ford(atlas, source, backward)) << "trial " << trial;
    }
  }
}

std::size_t parts_without(const Atlas& atlas, LinkId cable, VertexId vertex) {
  std::vector<VertexId> part(atlas.vertex_count());
  std::iota(part.begin(), part.end(), 0);
  for (const AtlasArc& arc : atlas.arcs) {
    if (atlas.links[arc.link].cable == cable || arc.from == vertex || arc.to == vertex) continue;
    std::ranges::replace(part, VertexId{part[arc.from]}, VertexId{part[arc.to]});
  }
  return std::set(part.begin(), part.end()).size() - (vertex == no_vertex ? 0 : 1);
}

TEST(Atlases, WeakPointsAreWhatSplitsTheNetworkWhenTakenOut) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const Atlas atlas = drawn_atlas(random);
    const std::size_t parts = parts_without(atlas, no_link, no_vertex);
    WeakPoints expected;
    for (LinkId link = 0; link < atlas.links.size(); ++link) {
      if (parts_without(atlas, link, no_vertex) > parts) expected.bridges.push_back(link);
    }
    for (VertexId v = 0; v < atlas.vertex_count(); ++v) {
      if (parts_without(atlas, no_link, v) > parts) expected.cut_vertices.push_back(v);
    }
    const WeakPoints found = find_weak_points(atlas);
    ASSERT_EQ(found.bridges, expected.bridges) << "trial " << trial;
    ASSERT_EQ(found.cut_vertices, expected.cut_vertices) << "trial " << trial;
  }
}

TEST(Atlases, OppositeRowsFormCablesByNameAndThenInOrder) {
  const Atlas atlas = make_atlas({{"a", "b", {1}, "x"},
                                  {"a", "b", {1}, "y"},
                                  {"b", "a", {1}, "y"},
                                  {"b", "a", {1}, "z"},
                                  {"b", "a"},
                                  {"a", "a"}});
  std::vector<LinkId> cables;
  for (const Link& link : atlas.links) cables.push_back(link.cable);
  EXPECT_THAT(cables, ElementsAre(0, 1, 1, 0, 4, 5));
}

TEST(Atlases, ClosuresTakeDownBothDirectionsOfLinksGroupsAndVertices) {
  const Atlas atlas = make_atlas({{1, 2, {1}, "", 0, "duct | river"}, {2, 1}, {2, 3, {1}, "tail"}});
  const auto closed = [&](const std::string& name) {
    Atlas copy = atlas;
    copy.close({&name, 1});
    return copy.closed_arcs;
  };
  EXPECT_THAT(closed("river"), ElementsAre(1, 1, 0));
  EXPECT_THAT(closed("link:2"), ElementsAre(1, 1, 0));
  EXPECT_THAT(closed("vertex:2"), ElementsAre(1, 1, 1));
  EXPECT_THAT(closed("3"), ElementsAre(0, 0, 1));
  EXPECT_THAT(input_error_of([&] { closed("2"); }), HasSubstr(R"("link:2" or "vertex:2")"));
  EXPECT_THAT(input_error_of([&] { closed("rivet"); }), HasSubstr(R"(did you mean "river"?)"));
}

TEST(Atlases, LimitsRoundDownToTheScaleOfTheCosts) {
  const Atlas atlas = make_atlas({{"a", "b", {250, 2}}, {"a", "b", {3}}});
  EXPECT_EQ(atlas.arcs[1].cost, 30);
  EXPECT_EQ(atlas.cost_at_most({259, 2}), 25);
  EXPECT_EQ(atlas.cost_at_most({-251, 2}), -26);
  EXPECT_EQ(atlas.cost_at_most({-1, 40}), -1);
  EXPECT_EQ(atlas.cost_at_most({7}), 70);
  EXPECT_EQ(atlas.cost_at_most({1, -25}), 4 * cost_bound);
}

}  // namespace
}  // namespace hibana::graph
