#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <map>
#include <set>

#include "graph/random_graphs.hpp"
#include "hibana/graph/components.hpp"
#include "hibana/graph/pagerank.hpp"
#include "support/masters.hpp"

namespace hibana::graph {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pair;
using Programs = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Programs, testing::every_master());

bool for_random_graphs(Context& context, auto check) {
  return rc::check([&] {
    std::mt19937_64 random(
        *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    auto plain = random_graph<None>(random, [] { return None{}; });
    plain.rows.resize(plain.rows.size() / (1 + random() % 8));
    check(plain, plain.load(context, 1 + random() % 7));
  });
}

TEST_P(Programs, ComponentsAgreeWithBoost) {
  EXPECT_TRUE(for_random_graphs(context, [](const PlainGraph<None>& plain, const Graph<>& graph) {
    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> theirs(plain.vertices);
    for (const auto& row : plain.rows) add_edge(row.from, row.to, theirs);
    std::vector<VertexId> expected(plain.vertices);
    connected_components(theirs, boost::make_iterator_property_map(
                                     expected.begin(), get(boost::vertex_index, theirs)));
    std::map<VertexId, VertexId> first;
    for (VertexId v = 0; v < plain.vertices; ++v)
      expected[v] = first.try_emplace(expected[v], v).first->second;
    RC_ASSERT(values_of(components(graph)) == expected);
  }));
}

TEST_P(Programs, ComponentsJoinLongChainsAcrossManyPartitions) {
  constexpr std::int64_t size = 3000;
  constexpr std::int64_t chains = 3;
  // Each chain keeps to one remainder, and jumps about its ids.
  const auto links = context.range(size - chains).map([](std::int64_t n) {
    const auto id = [](std::int64_t at) {
      return at / chains * 617 % (size / chains) * chains + at % chains;
    };
    return Edge<>{id(n + chains), id(n)};
  });
  const auto firsts = values_of(components(Graph<>::from_edges(links, {.partitions = 70})));
  ASSERT_EQ(firsts.size(), size);
  for (VertexId v = 0; v < size; ++v) ASSERT_EQ(firsts[v], v % chains);
}

TEST_P(Programs, PageRankAgreesWithPlainPowerIterationAndWithItselfOnAnyLayout) {
  EXPECT_TRUE(for_random_graphs(context, [&](const PlainGraph<None>& plain, const Graph<>& graph) {
    const int iterations = *rc::gen::inRange(0, 12);
    std::vector<double> degrees(plain.vertices);
    plain.for_each_edge([&](VertexId from, auto...) { ++degrees[from]; });
    PageRankOptions options{.iterations = iterations};
    std::set<VertexId> sources;
    for (int i = *rc::gen::inRange(0, 4); i > 0; --i) {
      const VertexId source = *rc::gen::resize(100, rc::gen::inRange<VertexId>(0, plain.vertices));
      sources.insert(source);
      options.sources.push_back(graph.names({source})[0]);
    }
    std::vector<double> restarts(plain.vertices, sources.empty() ? 1.0 / plain.vertices : 0);
    for (const VertexId v : sources) restarts[v] = 1.0 / static_cast<double>(sources.size());
    std::vector<double> ranks = restarts;
    for (int i = 0; i < iterations; ++i) {
      double stranded = 0;
      for (VertexId v = 0; v < plain.vertices; ++v) stranded += degrees[v] == 0 ? ranks[v] : 0;
      std::vector<double> next = restarts;
      for (double& rank : next) rank *= 0.15 + 0.85 * stranded;
      plain.for_each_edge([&](VertexId from, VertexId to, auto...) {
        next[to] += 0.85 * ranks[from] / degrees[from];
      });
      ranks = next;
    }
    const auto found = values_of(pagerank(graph, options));
    for (VertexId v = 0; v < plain.vertices; ++v) RC_ASSERT(std::abs(found[v] - ranks[v]) < 1e-12);
    RC_ASSERT(found == values_of(pagerank(plain.load(context, 1), options)));
  }));
}

TEST_P(Programs, PageRankConvergesToTheFixedPoint) {
  const auto graph = Graph<>::from_edges(context.parallelize<Edge<>>({{"a", "b"}}));
  EXPECT_THAT(values_of(pagerank(graph)),
              ElementsAre(DoubleNear(20.0 / 57, 1e-9), DoubleNear(37.0 / 57, 1e-9)));
  EXPECT_THROW((void)pagerank(graph, {.damping = 1}), InputError);
}

TEST(PageRanks, EndWhereRoundingNeverSettles) {
  Context context;
  constexpr double leaves = 200'000;
  const auto spokes =
      context.range(leaves).map([](std::int64_t leaf) { return Edge<>{0, leaf + 1}; });
  const auto star = Graph<>::from_edges(spokes, {.direction = Direction::undirected});
  const double hub = (0.15 / (leaves + 1) + 0.85) / 1.85;
  EXPECT_NEAR(values_of(pagerank(star, {.tolerance = 1e-13}))[0], hub, 1e-10);
}

/// Breadth-first search in supersteps: a vertex wakes when first told, and sleeps again.
struct Levels {
  using State = std::int64_t;
  using Message = int;
  static constexpr Message no_message = 0;

  static State initial(const Vertex<None>& /*vertex*/) { return -1; }
  static Message send(State /*level*/, const OutEdge<None>& /*edge*/) { return 1; }
  static Message combine(Message a, Message b) { return a + b; }
  static void compute(State& level, Message told, Superstep<>& step) {
    if (level < 0 && (told > 0 || step.id == 0)) {
      level = step.number;
      step.send_along_edges();
    }
    step.vote_to_halt();
  }
};

/// The same, with a message that does not look at its edge.
struct BlindLevels {
  using State = Levels::State;
  using Message = Levels::Message;
  static constexpr Message no_message = 0;
  static constexpr auto initial = Levels::initial;
  static constexpr auto combine = Levels::combine;
  static constexpr auto compute = Levels::compute;
  static Message send(State /*level*/) { return 1; }
};

/// The same as a monotone program, with no priority.
struct Hops {
  using Label = std::uint64_t;
  static constexpr Label unreached = -1;
  static Label initial(const Vertex<None>& vertex) { return vertex.id == 0 ? 0 : unreached; }
  static Label send(Label hops, const OutEdge<None>& /*edge*/) { return hops + 1; }
};

TEST_P(Programs, BothRuntimesAgreeWithAPlainBreadthFirstSearch) {
  EXPECT_TRUE(for_random_graphs(context, [](const PlainGraph<None>& plain, const Graph<>& graph) {
    std::vector<std::int64_t> expected(plain.vertices, -1);
    expected[0] = 0;
    for (std::int64_t level = 0; level < plain.vertices; ++level) {
      plain.for_each_edge([&](VertexId from, VertexId to, auto...) {
        if (expected[from] == level && expected[to] < 0) expected[to] = level + 1;
      });
    }
    RC_ASSERT(values_of(pregel(graph, Levels{})) == expected);
    RC_ASSERT(values_of(pregel(graph, BlindLevels{})) == expected);
    RC_ASSERT(values_of(pregel(graph, Hops{}).map_values([](auto hops) {
                return static_cast<std::int64_t>(hops);
              })) == expected);
  }));
}

TEST_P(Programs, VertexValuesKeepToTheirIds) {
  const auto vertices = context.parallelize<std::pair<Id, std::string>>(
      {{"x", "old"}, {7, "seven"}, {"007", "bond"}, {"x", "new"}}, 3);
  const auto edges = context.parallelize<Edge<>>({{7, -9'000'000'000}, {"x", 7}});
  const auto graph = Graph<std::string>::from_datasets(vertices, edges, {.partitions = 3});
  EXPECT_THAT(graph.vertices().collect(),
              ElementsAre(Pair(Id(-9'000'000'000), ""), Pair(Id(7), "seven"),
                          Pair(Id("007"), "bond"), Pair(Id("x"), "new")));
  EXPECT_EQ(graph.find("007"), 2U);
  EXPECT_EQ(graph.find("07"), std::nullopt);
  EXPECT_THAT(graph.names({3, 1}), ElementsAre(Id("x"), Id(7)));
}

TEST_P(Programs, AGraphWithNoVerticesGivesNoRows) {
  const auto graph = Graph<>::from_edges(context.parallelize<Edge<>>({}));
  EXPECT_EQ(pagerank(graph).vertices().count(), 0);
  EXPECT_EQ(components(graph).vertices().count(), 0);
}

TEST(BucketQueues, GiveVerticesInOrderOfBucketHoweverTheyArePushed) {
  std::mt19937_64 random(1);
  detail::BucketQueue queue;
  std::multimap<detail::Bucket, LocalId> model;
  for (LocalId v = 0; v < 60'000; ++v) {
    if (v < 30'000 && random() % 200 != 0) {
      const detail::Bucket bucket =
          random() % 2 == 0 ? 4095 + random() % 3 : random() >> (2 + random() % 62);
      queue.push(bucket, v);
      model.emplace(bucket, v);
      continue;
    }
    const auto lowest = queue.lowest([](LocalId /*v*/) { return true; });
    ASSERT_EQ(lowest, model.empty() ? detail::no_bucket : model.begin()->first);
    if (model.empty()) continue;
    for (const LocalId taken : queue.take(lowest)) {
      const auto first = model.extract(model.begin());
      ASSERT_EQ(std::pair(lowest, taken), std::pair(first.key(), first.mapped()));
    }
  }
  EXPECT_TRUE(model.empty());
}

}  // namespace
}  // namespace hibana::graph
