#include "hibana/graph/index.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <ranges>

#include "graph/small_atlases.hpp"
#include "hibana/graph/atlas/changes.hpp"
#include "hibana/graph/routes.hpp"
#include "index/metric.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::graph {
namespace {

using hibana::testing::input_error_of;
using hibana::testing::ScratchFolder;
using small_atlases::random_atlas;
using ::testing::HasSubstr;

/// A grid with gaps, one-way and parallel links, ties and zero costs. The seed decides whether it
/// has zones or negative costs, and whether it is undirected.
Atlas random_town(unsigned seed, int side, std::int64_t unit = 1) {
  std::mt19937 random(seed);
  const bool undirected = seed % 3 == 0;
  AtlasSpec spec{.direction = undirected ? Direction::undirected : Direction::directed};
  std::vector<std::int64_t> heights;
  for (int vertex = 0; vertex < side * side; ++vertex) {
    spec.vertices.emplace_back(vertex);
    if (seed % 2 == 0 && random() % 16 == 0) spec.zones.emplace_back(vertex);
    heights.push_back(seed % 3 == 1 ? random() % 9 : 0);
  }
  std::vector<LinkSpec> rows;
  const auto join = [&](int from, int to) {
    for (int tries = undirected ? 2 : 3; tries > 0; --tries) {
      const auto cost = static_cast<std::int64_t>(random() % 5) + heights[to] - heights[from];
      if (random() % 4 != 0) rows.push_back({from, to, {cost * unit}});
      std::swap(from, to);
    }
  };
  for (int vertex = 0; vertex < side * side; ++vertex) {
    if (vertex % side > 0) join(vertex - 1, vertex);
    if (vertex >= side) join(vertex, vertex - side);
  }
  return make_atlas(rows, spec);
}

std::vector<VertexId> some_vertices(const Atlas& atlas, std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<VertexId> vertices(count);
  for (VertexId& vertex : vertices) vertex = random() % atlas.vertex_count();
  return vertices;
}

/// The index gives the routes that Dijkstra's algorithm finds in `atlas`.
void expect_routes_of(const Atlas& atlas, const RouteIndex& index, std::size_t pairs = 60) {
  IndexQuery query(index);
  for (const auto [start, end] :
       std::views::zip(some_vertices(atlas, pairs, 1), some_vertices(atlas, pairs, 2))) {
    SCOPED_TRACE(std::to_string(start) + " to " + std::to_string(end));
    const auto expected = cheapest_route(atlas, start, end);
    ASSERT_EQ(query.cost(start, end), expected ? expected->cost : unreachable);
    ASSERT_EQ(query.route(start, end), expected);
  }
}

bool is_wide(const RouteIndex& index) { return index.data().metric.weights.index() == 1; }

TEST(RouteIndex, GivesTheFirstOfEveryRoute) {
  for (unsigned seed = 0; seed < 420; ++seed) {
    const Atlas atlas = random_atlas(seed, 8, 6 + static_cast<int>(seed % 16));
    IndexQuery query(RouteIndex::build(atlas));
    for (const auto [start, end] :
         std::views::cartesian_product(all_vertices(atlas), std::views::iota(0U, 8U))) {
      const auto routes = small_atlases::every_route(atlas, start, end);
      ASSERT_EQ(query.route(start, end), routes.empty() ? std::nullopt : std::optional(routes[0]))
          << "seed " << seed << ", " << start << " to " << end;
    }
  }
}

TEST(RouteIndex, AgreesWithDijkstraOnRandomMultigraphs) {
  for (unsigned seed = 0; seed < 105; ++seed) {
    SCOPED_TRACE(seed);
    const Atlas atlas = random_atlas(seed, 150, 150 + (6 * static_cast<int>(seed)));
    expect_routes_of(atlas, RouteIndex::build(atlas));
  }
}

TEST(RouteIndex, AgreesWithDijkstraOnTownsWithLabels) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    const Atlas atlas = random_town(seed, 40);
    const RouteIndex index = RouteIndex::build(atlas);
    EXPECT_GT(index.data().hierarchy->label_blocks, 0U);
    expect_routes_of(atlas, index);
  }
}

TEST(RouteIndex, WidensItsWeightsBeforeASumCouldOverflow) {
  std::vector<bool> widths;
  for (int bits = 18; bits < 44; bits += bits < 32 ? 1 : 11) {
    SCOPED_TRACE(bits);
    const Atlas atlas = random_town(bits, 30, (std::int64_t{1} << bits) - 1);
    const RouteIndex index = RouteIndex::build(atlas);
    widths.push_back(is_wide(index));
    expect_routes_of(atlas, index);
  }
  EXPECT_FALSE(widths.front());
  EXPECT_TRUE(widths.back());
  const Atlas dear = make_atlas({{"a", "b", {cost_bound / 2}}, {"b", "c", {cost_bound / 2 - 1}}});
  EXPECT_EQ(IndexQuery(RouteIndex::build(dear)).cost(0, 2), cost_bound - 1);
}

TEST(RouteIndex, IsTheSameForAnyNumberOfThreads) {
  const Atlas atlas = random_town(5, 150);
  const RouteIndex index = RouteIndex::build(atlas, {.threads = 3});
  EXPECT_EQ(index.data().hierarchy->heads,
            RouteIndex::build(atlas, {.threads = 1}).data().hierarchy->heads);
  EXPECT_LT(index.summary().height, 4 * 150U);
  expect_routes_of(atlas, index, 10);
}

TEST(RouteIndex, TakesNewCostsAndClosuresAndLiftsThem) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Atlas atlas = random_town(seed, 25);
    atlas.close(std::vector<std::string>{"vertex:300", "link:7", "link:500"});
    const RouteIndex first = RouteIndex::build(atlas);
    std::mt19937 random(seed);
    std::vector<LinkCost> costs;
    for (LinkId link = 0; link < atlas.links.size(); ++link) {
      costs.push_back({link, {static_cast<std::int64_t>(random() % 30), 1}});
    }
    Notices notices;
    reopen(atlas);
    set_costs(atlas, costs, notices);
    atlas.close(std::vector<std::string>{"vertex:312", "link:600"});
    const RouteIndex second = first.customize(atlas);
    EXPECT_EQ(second.data().hierarchy, first.data().hierarchy);
    expect_routes_of(atlas, second);
    expect_routes_of(first.atlas(), first);
  }
}

TEST(RouteIndex, RefusesWhatItCannotAnswer) {
  const auto build = [](const Atlas& atlas, IndexOptions options = {}) {
    return input_error_of([&] { std::ignore = RouteIndex::build(atlas, options); });
  };
  EXPECT_THAT(build(make_atlas({{"a", "b", {1}}, {"b", "a", {-2}}})), HasSubstr("negative cycle"));
  EXPECT_THAT(build(random_atlas(2, 500, 5000), {.most_width = 50}), HasSubstr("width of 50"));

  const RouteIndex index = RouteIndex::build(make_atlas({{"a", "b"}, {"c", "d"}}));
  const auto customize = [&](const Atlas& atlas) {
    return input_error_of([&] { std::ignore = index.customize(atlas); });
  };
  EXPECT_THAT(customize(make_atlas({{"a", "b"}})), HasSubstr("the vertices or zones are not"));
  EXPECT_THAT(customize(make_atlas({{"a", "c"}, {"b", "d"}})), HasSubstr("no link from a to c"));
  EXPECT_THAT(input_error_of([&] { std::ignore = IndexQuery(index).cost(0, 4); }),
              HasSubstr("no vertex at position 4"));
}

TEST(RouteIndex, OpensAsItWasSaved) {
  const ScratchFolder folder;
  for (unsigned seed = 0; seed < 6; ++seed) {
    Atlas atlas = random_town(seed, 25, seed < 3 ? 1 : std::int64_t{1} << 40);
    atlas.close(std::vector<std::string>{"vertex:300", "link:7"});
    atlas.cost_name = "time";
    RouteIndex::build(atlas).save(folder.path("index"), IfExists::replace);
    for (const bool labels : {false, true}) {
      expect_routes_of(atlas, RouteIndex::open(folder.path("index"), {.labels = labels}));
    }
    EXPECT_EQ(RouteIndex::open_atlas(folder.path("index")).closed_arcs, atlas.closed_arcs);
  }
  EXPECT_EQ(RouteIndex::open_atlas(folder.path("index")).cost_name, "time");
  RouteIndex::build(make_atlas({})).save(folder.path("empty"));
  EXPECT_EQ(RouteIndex::open(folder.path("empty")).summary().height, 0U);
}

TEST(RouteIndex, NamesAFileThatIsDamagedOrCutAnywhere) {
  const ScratchFolder folder;
  RouteIndex::build(random_atlas(1, 4, 6)).save(folder.path("index"));
  const std::string sound = folder.read("index/route-index.bin");
  for (std::size_t at = 0; at < sound.size(); ++at) {
    std::string flipped = sound;
    flipped[at] ^= 4;
    for (const std::string& bytes : {flipped, sound.substr(0, at)}) {
      const std::string path = folder.write("index/route-index.bin", bytes);
      ASSERT_THAT(input_error_of([&] { std::ignore = RouteIndex::open(folder.path("index")); }),
                  HasSubstr(path))
          << at;
    }
  }
}

using IndexMatrices = hibana::testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, IndexMatrices, hibana::testing::every_master());

auto cells(const Dataset<std::vector<PairCost>>& blocks) {
  std::vector<std::tuple<VertexId, VertexId, Cost>> all;
  for (const auto& [from, to, cost] : blocks.collect() | std::views::join) {
    all.emplace_back(from, to, cost);
  }
  return all;
}

TEST_P(IndexMatrices, EqualThoseOfTheAtlas) {
  for (unsigned seed = 0; seed < 9; ++seed) {
    SCOPED_TRACE(seed);
    const std::int64_t unit = seed < 6 ? 1 : std::int64_t{1} << 40;
    Atlas town = random_town(seed, 20, unit);
    const auto from = some_vertices(town, 300, seed);
    const auto to = some_vertices(town, 1 + (seed * 30), seed);
    town.close(std::vector{"vertex:" + std::to_string(from[0])});
    const auto atlas = context.broadcast(town);
    const auto index = context.broadcast(RouteIndex::build(town));
    std::vector<VertexPair> pairs;
    for (std::size_t at = 0; at < to.size(); ++at) pairs.push_back({from[at / 2], to[at]});
    for (const DistanceOptions& options : {DistanceOptions{}, {.limit = Decimal{9 * unit}}}) {
      EXPECT_EQ(cells(cost_matrix(context, index, from, to, options)),
                cells(cost_matrix(context, atlas, from, to, options)));
      EXPECT_EQ(cells(pair_costs(context, index, pairs, options)),
                cells(pair_costs(context, atlas, pairs, options)));
    }
    EXPECT_TRUE(cells(cost_matrix(context, index, from, {})).empty());
    EXPECT_TRUE(cells(cost_matrix(context, index, {}, to)).empty());
    EXPECT_TRUE(cells(pair_costs(context, index, {})).empty());
  }
}

TEST_P(IndexMatrices, SearchWhereALimitKeepsRoutesShort) {
  const auto atlas = context.broadcast(random_town(5, 50));
  const auto index = context.broadcast(RouteIndex::build(*atlas));
  const auto all = all_vertices(*atlas);
  const DistanceOptions near{.limit = Decimal{1}};
  EXPECT_EQ(cells(cost_matrix(context, index, all, all, near)),
            cells(cost_matrix(context, atlas, all, all, near)));
}

}  // namespace
}  // namespace hibana::graph
