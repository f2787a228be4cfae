#include <gmock/gmock.h>

#include <set>

#include "graph/small_atlases.hpp"
#include "hibana/errors.hpp"

namespace hibana::graph {
namespace {

using namespace small_atlases;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Routes = std::vector<AtlasRoute>;

AtlasSpec cables() { return {.direction = Direction::undirected}; }

void for_random_questions(unsigned seeds, auto check) {
  for (unsigned seed = 0; seed < seeds && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const int vertices = 3 + static_cast<int>(seed % 11 / 2);
    const Atlas atlas = random_atlas(seed, vertices, vertices * 7 / 2);
    for (const VertexId end : {1, 2}) check(atlas, end, every_route(atlas, 0, end));
  }
}

TEST(Alternatives, TheCheapestAndItsEqualsAreThoseOfBruteForce) {
  for_random_questions(1500, [](const Atlas& atlas, VertexId end, Routes all) {
    EXPECT_EQ(cheapest_route(atlas, 0, end), all.empty() ? std::nullopt : std::optional(all[0]));
    std::erase_if(all, [least = all.empty() ? 0 : all[0].cost](auto& r) { return r.cost > least; });
    EXPECT_EQ(equal_cost_routes(atlas, 0, end), all);
  });
}

TEST(Alternatives, EveryLoopFreeRouteComesOnceAndInOrder) {
  for_random_questions(1500, [](const Atlas& atlas, VertexId end, const Routes& all) {
    const Routes found = cheapest_routes(atlas, 0, end, all.size() + 1);
    ASSERT_TRUE(std::ranges::is_permutation(found, all));
    EXPECT_TRUE(std::ranges::is_sorted(found, {}, [](const AtlasRoute& route) {
      return std::pair(route.cost, route.links.size());
    }));
    if (all.size() < 3) return;
    EXPECT_EQ(cheapest_routes(atlas, 0, end, 3), (Routes{all[0], found[1], found[2]}));
  });
}

TEST(Alternatives, ADetourThatIsPutOffIsStillFoundInItsTurn) {
  // Each side road looks cheap until its far end, where the only way on is a dear link.
  std::vector<LinkSpec> rows{{"s", "t", {1}}, {"s", "t", {5500}}};
  for (const auto& [road, last] : {std::pair("a", 4000), std::pair("b", 2000)}) {
    Id at = "s";
    for (int stop = 0; stop < 2000; ++stop) {
      rows.push_back({at, road + std::to_string(stop), {1}});
      at = rows.back().to;
    }
    rows.push_back({at, "t", {last}});
  }
  const Atlas atlas = make_atlas(rows, cables());
  std::vector<Cost> costs;
  for (const auto& route : cheapest_routes(atlas, atlas.require("s"), atlas.require("t"), 9)) {
    costs.push_back(route.cost);
  }
  EXPECT_EQ(costs, (std::vector<Cost>{1, 4000, 5500, 6000}));
}

bool are_disjoint(const Atlas& atlas, const AtlasRoute& one, const AtlasRoute& other,
                  Disjoint kind) {
  const auto meet = [](const auto& left, const auto& right, auto... keys) {
    return std::ranges::find_first_of(left, right, {}, keys...) != left.end();
  };
  const auto cable = [&](LinkId link) { return atlas.links[link].cable; };
  if (meet(one.links, other.links, cable, cable)) return false;
  if (kind == Disjoint::node) {
    return !meet(std::span(one.vertices).subspan(1, one.vertices.size() - 2), other.vertices);
  }
  return kind == Disjoint::link || std::ranges::none_of(atlas.groups, [&](const RiskGroup& group) {
           return meet(one.links, group.links) && meet(other.links, group.links);
         });
}

TEST(Alternatives, DisjointPairsAreAsCheapAsBruteForceFinds) {
  std::set<std::array<bool, 3>> outcomes;
  for_random_questions(3000, [&](const Atlas& atlas, VertexId end, const Routes& all) {
    std::vector<Cost> totals;
    for (const Disjoint kind : {Disjoint::link, Disjoint::node, Disjoint::group}) {
      Cost& least = totals.emplace_back(unreachable);
      for (std::size_t i = 0; i < all.size(); ++i) {
        for (std::size_t j = 0; j < i && all[i].cost + all[j].cost < least; ++j) {
          if (are_disjoint(atlas, all[i], all[j], kind)) least = all[i].cost + all[j].cost;
        }
      }
      const auto pair = disjoint_routes(atlas, 0, end, {.disjoint = kind});
      ASSERT_EQ(pair ? (*pair)[0].cost + (*pair)[1].cost : unreachable, least);
      if (!pair) continue;
      EXPECT_TRUE(are_disjoint(atlas, (*pair)[0], (*pair)[1], kind));
      EXPECT_LT(std::ranges::find(all, (*pair)[0]), std::ranges::find(all, (*pair)[1]));
      EXPECT_TRUE(std::ranges::contains(all, (*pair)[1]));
    }
    outcomes.insert({totals[1] > totals[0], totals[2] > totals[0], totals[2] == unreachable});
  });
  EXPECT_GE(outcomes.size(), 7U) << "the three kinds should differ in every way that they can";
}

TEST(Alternatives, AListPastALimitIsRefusedAndOneAtItIsWhole) {
  const Atlas small = make_atlas(grid(4, 1), cables());
  EXPECT_EQ(equal_cost_routes(small, 0, 15, {.routes = 20, .links = 120}).size(), 20U);
  EXPECT_THAT([&] { (void)equal_cost_routes(small, 0, 15, {.routes = 19}); },
              ThrowsMessage<InputError>(HasSubstr("limit of 19 routes")));
  EXPECT_THAT([&] { (void)equal_cost_routes(small, 0, 15, {.links = 119}); },
              ThrowsMessage<InputError>(HasSubstr("limit of 119 links")));
  for (const std::int64_t cost : {0, 1}) {
    const Atlas large = make_atlas(grid(30, cost), cables());
    EXPECT_THAT([&] { (void)equal_cost_routes(large, 0, 899, {.routes = 500}); },
                ThrowsMessage<InputError>(HasSubstr("limit of 500 routes")));
  }
}

TEST(Alternatives, AMazeOfZeroCostsThatLeadsNowhereIsNotExplored) {
  auto rows = grid(30, 0);
  rows.push_back({0, 900, {1}});
  EXPECT_EQ(equal_cost_routes(make_atlas(rows, cables()), 0, 900).size(), 1U);
}

TEST(Alternatives, AGroupThatNoRouteAvoidsEndsTheSearchAtOnce) {
  auto rows = grid(30, 1);
  for (LinkSpec& row : rows) {
    if (row.from < Id(450) && row.to >= Id(450)) row.groups = "river";
  }
  EXPECT_EQ(disjoint_routes(make_atlas(rows, cables()), 0, 899, {Disjoint::group, 200'000}),
            std::nullopt);
}

}  // namespace
}  // namespace hibana::graph
