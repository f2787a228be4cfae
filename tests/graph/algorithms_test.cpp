#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <atomic>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/graph/strong_components.hpp>
#include <csignal>
#include <map>
#include <set>

#include "graph/random_graphs.hpp"
#include "hibana/graph/betweenness.hpp"
#include "hibana/graph/breadth_first.hpp"
#include "hibana/graph/clustering.hpp"
#include "hibana/graph/communities.hpp"
#include "hibana/graph/landmarks.hpp"
#include "hibana/graph/strong_components.hpp"
#include "support/masters.hpp"

namespace hibana::graph {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Plain = PlainGraph<std::int64_t>;
using Loaded = Graph<None, std::int64_t>;
using Boost = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property,
                                    boost::property<boost::edge_weight_t, std::uint64_t>>;
using Algorithms = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Algorithms, testing::every_master());

/// Some graphs are sparse, and in some directed ones every link has a reverse.
bool for_small_graphs(Context& context,
                      const std::function<void(const Plain&, const Loaded&)>& check) {
  return rc::check([&] {
    std::mt19937_64 random(
        *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    Plain plain = random_graph<std::int64_t>(random, [&] { return std::int64_t(random() % 4); });
    plain.rows.resize(plain.rows.size() / (1 + random() % 3));
    for (std::size_t row = random() % 5 == 0 ? plain.rows.size() : 0; row-- > 0;) {
      plain.rows.push_back({plain.rows[row].to, plain.rows[row].from, 1});
    }
    check(plain, plain.load(context, 1 + random() % 7));
  });
}

std::vector<std::uint64_t> costs_by_boost(const Plain& plain, VertexId source, bool backward,
                                          bool hops = false) {
  Boost theirs(plain.vertices);
  plain.for_each_edge([&](VertexId from, VertexId to, std::int64_t weight, LinkId) {
    add_edge(backward ? to : from, backward ? from : to, hops ? 1 : weight, theirs);
  });
  std::vector<std::uint64_t> costs(plain.vertices);
  boost::dijkstra_shortest_paths_no_color_map(
      theirs, source,
      boost::distance_map(
          boost::make_iterator_property_map(costs.begin(), get(boost::vertex_index, theirs))));
  return costs;
}

std::vector<std::vector<std::uint64_t>> landmarks_by_boost(const Plain& plain,
                                                           const std::vector<VertexId>& marks,
                                                           bool backward) {
  std::vector<std::vector<std::uint64_t>> table(plain.vertices);
  for (const VertexId mark : marks) {
    const auto costs = costs_by_boost(plain, mark, backward);
    for (VertexId v = 0; v < plain.vertices; ++v) table[v].push_back(costs[v]);
  }
  return table;
}

std::vector<VertexId> strong_components_by_boost(const Plain& plain) {
  Boost theirs(plain.vertices);
  plain.for_each_edge([&](VertexId from, VertexId to, auto...) { add_edge(from, to, theirs); });
  std::vector<VertexId> components(plain.vertices);
  boost::strong_components(theirs, boost::make_iterator_property_map(
                                       components.begin(), get(boost::vertex_index, theirs)));
  std::map<VertexId, VertexId> first;
  for (VertexId v = 0; VertexId& each : components) each = first.emplace(each, v++).first->second;
  return components;
}

std::vector<VertexId> labels_by_definition(const Plain& plain, int iterations) {
  std::vector<VertexId> labels(plain.vertices);
  std::ranges::iota(labels, 0U);
  while (iterations-- > 0) {
    std::vector<std::map<VertexId, int>> votes(plain.vertices);
    for (const auto& [from, to, weight] : plain.rows) {
      if (from == to) continue;
      ++votes[from][labels[to]];
      ++votes[to][labels[from]];
    }
    for (VertexId v = 0; v < plain.vertices; ++v) {
      const auto count = [](const auto& vote) { return vote.second; };
      if (!votes[v].empty()) labels[v] = std::ranges::max_element(votes[v], {}, count)->first;
    }
  }
  return labels;
}

/// Triangles and coefficients.
std::pair<std::vector<std::uint64_t>, std::vector<double>> clustering_by_definition(
    const Plain& plain) {
  std::vector<std::set<VertexId>> out(plain.vertices);
  std::vector<std::set<VertexId>> around(plain.vertices);
  plain.for_each_edge([&](VertexId from, VertexId to, auto...) {
    if (from == to) return;
    out[from].insert(to);
    around[from].insert(to);
    around[to].insert(from);
  });
  std::vector<std::uint64_t> counts;
  std::vector<double> coefficients;
  for (const auto& neighbours : around) {
    std::uint64_t pairs = 0;
    double edges = 0;
    for (const VertexId a : neighbours) {
      for (const VertexId b : neighbours) {
        pairs += a < b && around[a].contains(b) ? 1 : 0;
        edges += out[a].contains(b) ? 1 : 0;
      }
    }
    const auto size = static_cast<double>(neighbours.size());
    counts.push_back(pairs);
    coefficients.push_back(size < 2 ? 0 : edges / (size * (size - 1)));
  }
  return {counts, coefficients};
}

TEST_P(Algorithms, HopsAndLandmarksAgreeWithBoost) {
  EXPECT_TRUE(for_small_graphs(context, [](const Plain& plain, const Loaded& graph) {
    const VertexId last = plain.vertices - 1;
    const auto hops = costs_by_boost(plain, 0, false, true);
    RC_ASSERT(values_of(breadth_first(graph, 0)) ==
              std::vector<std::uint32_t>(hops.begin(), hops.end()));
    RC_ASSERT(values_of(landmarks(graph, {last, 0, last})) ==
              landmarks_by_boost(plain, {last, 0, last}, true));
    RC_ASSERT(values_of(landmarks(graph, {0}, {.from_landmarks = true})) ==
              landmarks_by_boost(plain, {0}, false));
  }));
}

TEST_P(Algorithms, StrongComponentsAgreeWithBoost) {
  EXPECT_TRUE(for_small_graphs(context, [](const Plain& plain, const Loaded& graph) {
    RC_ASSERT(values_of(strong_components(graph)) == strong_components_by_boost(plain));
  }));
}

// Colouring, or forward and backward searches, would take 30,000 passes over this.
TEST_P(Algorithms, StrongComponentsCopeWithALongChainOfCycles) {
  Plain chain{.vertices = 90'000};
  std::vector<VertexId> expected;
  for (VertexId v = 0; v < chain.vertices; ++v) {
    if (v > 0) chain.rows.push_back({v - 1, v, 1});
    if (v % 3 == 2) chain.rows.push_back({v, v - 2, 1});
    expected.push_back(v - (v % 3));
  }
  EXPECT_EQ(values_of(strong_components(chain.load(context, 17))), expected);
  chain.rows.push_back({chain.vertices - 1, 0, 1});
  EXPECT_THAT(values_of(strong_components(chain.load(context, 17))), ::testing::Each(0U));
}

TEST_P(Algorithms, CommunitiesAndClusteringFollowTheirDefinitions) {
  EXPECT_TRUE(for_small_graphs(context, [](const Plain& plain, const Loaded& graph) {
    const auto iterations = static_cast<int>(plain.rows.size() % 6);
    RC_ASSERT(values_of(communities(graph, {iterations})) ==
              labels_by_definition(plain, iterations));
    const auto [counts, coefficients] = clustering_by_definition(plain);
    RC_ASSERT(values_of(triangles(graph)) == counts);
    RC_ASSERT(values_of(clustering(graph)) == coefficients);
  }));
}

// Operators lay out mirrors by code of their own.
TEST_P(Algorithms, TurningLinksRoundAndDroppingLoopsChangesNoAnswer) {
  EXPECT_TRUE(for_small_graphs(context, [](const Plain& plain, const Loaded& graph) {
    const Loaded derived = graph.reverse().remove_loops();
    RC_ASSERT(values_of(strong_components(derived)) == strong_components_by_boost(plain));
    RC_ASSERT(values_of(communities(derived, {3})) == labels_by_definition(plain, 3));
    RC_ASSERT(values_of(clustering(derived)) == clustering_by_definition(plain).second);
  }));
}

TEST_P(Algorithms, BetweennessTakesAGraphsValuesAsCosts) {
  Plain plain{.vertices = 4, .rows = {{0, 1, 1}, {1, 2, 2}, {0, 2, 3}, {2, 2, 0}, {3, 2, 1}}};
  EXPECT_THAT(values_of(betweenness(plain.load(context, 3))), ElementsAre(0, 0.5, 0, 0));
  plain.direction = Direction::undirected;
  EXPECT_THAT(values_of(betweenness(plain.load(context, 3))), ElementsAre(0, 1, 2, 0));
  EXPECT_THAT(link_betweenness(plain.load(context, 2)), ElementsAre(2, 3, 1, 0, 3));
  EXPECT_EQ(detail::decimal_cost(0.1).str(), "0.1");
  EXPECT_EQ(detail::decimal_cost(0.1F).str(), "0.1");
  EXPECT_THROW(detail::decimal_cost(HUGE_VAL), InputError);
}

TEST_P(Algorithms, AGraphWithNoVerticesGivesNoRows) {
  const Loaded graph = Plain{}.load(context, 2);
  EXPECT_TRUE(values_of(strong_components(graph)).empty());
  EXPECT_TRUE(values_of(communities(graph)).empty());
  EXPECT_TRUE(values_of(clustering(graph)).empty());
  EXPECT_TRUE(values_of(landmarks(graph, {})).empty());
  EXPECT_TRUE(values_of(betweenness(graph)).empty());
}

TEST_P(Algorithms, LandmarksRefuseWhatTheyCannotAnswer) {
  const auto search = [&](std::int64_t weight, const Id& landmark) {
    const Plain path{.vertices = 4, .rows = {{0, 1, weight}, {1, 2, weight}, {2, 3, weight}}};
    return values_of(landmarks(path.load(context, 2), {landmark}));
  };
  EXPECT_THAT([&] { search(-1, 3); }, ThrowsMessage<InputError>(HasSubstr("negative")));
  EXPECT_THAT([&] { search(INT64_MAX, 3); }, ThrowsMessage<InputError>(HasSubstr("too large")));
  EXPECT_THAT([&] { search(1, 9); }, ThrowsMessage<InputError>(HasSubstr("no vertex \"9\"")));
}

TEST(AlgorithmRecovery, AnswersSurviveTheLossOfAnExecutorAfterACheckpoint) {
  std::mt19937_64 random(3);
  Plain plain{.vertices = 5000};
  for (VertexId row = 0; row < 6 * plain.vertices; ++row) {
    const auto from = static_cast<VertexId>(random() % plain.vertices);
    const auto to = static_cast<VertexId>((from + random() % 400) % plain.vertices);
    plain.rows.push_back({from, to, static_cast<std::int64_t>(random() % 9)});
  }
  std::atomic<int> victim = 0;
  std::atomic<int> losses = 0;
  std::atomic<bool> armed = false;
  const auto listen = [&](const Event& heard) {
    if (const auto* joined = std::get_if<event::ExecutorJoined>(&heard.body)) {
      victim = joined->process;
    } else if (std::holds_alternative<event::ExecutorLost>(heard.body)) {
      ++losses;
    } else if (std::holds_alternative<event::CheckpointCommitted>(heard.body)) {
      if (armed.exchange(false)) kill(victim, SIGKILL);
    }
  };
  const auto with_a_loss = [&](auto algorithm) {
    Context context({.master = "local-cluster[3,1,512]", .checkpoint_interval = 0}, listen);
    const Loaded graph = plain.load(context, 6).compute();
    armed = true;
    return values_of(algorithm(graph));
  };
  EXPECT_EQ(with_a_loss([](const Loaded& graph) { return communities(graph); }),
            labels_by_definition(plain, 10));
  EXPECT_EQ(with_a_loss([](const Loaded& graph) { return clustering(graph); }),
            clustering_by_definition(plain).second);
  EXPECT_EQ(with_a_loss([](const Loaded& graph) { return landmarks(graph, {7, 4000}); }),
            landmarks_by_boost(plain, {7, 4000}, true));
  EXPECT_EQ(losses, 3);
}

}  // namespace
}  // namespace hibana::graph
