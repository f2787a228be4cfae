#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <csignal>

#include "graph/random_graphs.hpp"
#include "hibana/graph/route.hpp"
#include "support/masters.hpp"

namespace hibana::graph {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Searches = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Searches, testing::every_master());

using Found = std::tuple<double, std::uint64_t, LinkId, VertexId>;

/// Boost's Dijkstra on (cost, hops), with weights as whole multiples of `unit`; then the earliest
/// link that is on a best route.
template <class E>
std::vector<Found> by_boost(const PlainGraph<E>& graph, VertexId source, double unit = 1) {
  __extension__ using Key = unsigned __int128;
  constexpr unsigned hop_bits = 20;
  const auto key_of = [&](E weight) {
    return static_cast<Key>(weight / static_cast<long double>(unit)) << hop_bits | 1U;
  };
  struct Weight {
    Key key;
  };
  std::vector<std::pair<VertexId, VertexId>> ends;
  std::vector<Weight> weights;
  graph.for_each_edge([&](VertexId from, VertexId to, E weight, LinkId /*link*/) {
    ends.emplace_back(from, to);
    weights.push_back({key_of(weight)});
  });
  const boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Weight> theirs(
      boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), weights.begin(),
      graph.vertices);
  constexpr Key infinite = Key{1} << 126U;
  std::vector<Key> keys(graph.vertices);
  boost::dijkstra_shortest_paths_no_color_map(
      theirs, source,
      boost::weight_map(get(&Weight::key, theirs))
          .distance_map(
              boost::make_iterator_property_map(keys.begin(), get(boost::vertex_index, theirs)))
          .distance_inf(infinite));

  std::vector<Found> found(graph.vertices, {-1, 0, no_link, no_vertex});
  std::get<0>(found[source]) = 0;
  graph.for_each_edge([&](VertexId from, VertexId to, E weight, LinkId link) {
    if (keys[from] + key_of(weight) != keys[to] || std::get<2>(found[to]) != no_link) return;
    found[to] = {static_cast<double>(keys[to] >> hop_bits) * unit, keys[to] % (1U << hop_bits),
                 link, from};
  });
  return found;
}

template <class E>
std::vector<Found> by_hibana(const Graph<None, E>& graph, VertexId source) {
  std::vector<Found> found;
  for (const auto& reach : values_of(shortest_paths(graph, source))) {
    found.emplace_back(reach.reached() ? static_cast<double>(plain(reach.cost)) : -1, reach.hops,
                       reach.link, reach.previous);
  }
  return found;
}

template <class E>
bool agrees_with_boost(Context& context, double unit, auto weight) {
  return rc::check([&] {
    std::mt19937_64 random(
        *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    const auto graph = random_graph<E>(random, [&] { return weight(random); });
    const auto source = static_cast<VertexId>(random() % graph.vertices);
    RC_ASSERT(by_hibana(graph.load(context, 1 + random() % 7), source) ==
              by_boost(graph, source, unit));
  });
}

TEST_P(Searches, AgreeWithBoostWhereZerosAndTiesAbound) {
  EXPECT_TRUE(agrees_with_boost<std::uint32_t>(
      context, 1, [](auto& random) { return static_cast<std::uint32_t>(random() % 3); }));
}

TEST_P(Searches, AgreeWithBoostOnWeightsOfEveryMagnitude) {
  EXPECT_TRUE(agrees_with_boost<std::int64_t>(context, 1, [](auto& random) {
    return static_cast<std::int64_t>(random() >> (14 + random() % 50));
  }));
}

TEST_P(Searches, AddDoublesExactlyAndRoundOnce) {
  EXPECT_TRUE(agrees_with_boost<double>(context, 0x1p-80, [](auto& random) {
    return static_cast<double>(random() % 10) / (random() % 2 == 0 ? 10 : 3e5);
  }));
}

TEST_P(Searches, LocalityIsFoundInAGraphWithShuffledIds) {
  std::mt19937_64 random(1);
  const auto grid = shuffled_grid(random, 150);
  for (const int partitions : {1, 2, 5}) {
    const auto graph = grid.load(context, partitions);
    EXPECT_LT(graph.summary().cut_edges, graph.summary().edges / 10);
    EXPECT_EQ(by_hibana(graph, 7), by_boost(grid, 7));
  }
}

TEST_P(Searches, ARouteFollowsThePredecessors) {
  std::mt19937_64 random(2);
  const auto grid = shuffled_grid(random, 30);
  const auto expected = by_boost(grid, 3);
  const auto paths = shortest_paths(grid.load(context, 3), 3);
  for (VertexId target = 0; target < 20; ++target) {
    Route<std::uint64_t> wanted{.vertices = {target}};
    for (VertexId v = target; std::get<3>(expected[v]) != no_vertex; v = std::get<3>(expected[v])) {
      wanted.vertices.insert(wanted.vertices.begin(), std::get<3>(expected[v]));
      wanted.links.insert(wanted.links.begin(), std::get<2>(expected[v]));
    }
    const auto route = route_to(paths, target);
    EXPECT_EQ(route ? static_cast<double>(route->cost) : -1, std::get<0>(expected[target]));
    if (!route) continue;
    EXPECT_EQ(route->vertices, wanted.vertices);
    EXPECT_EQ(route->links, wanted.links);
  }
}

TEST_P(Searches, RefuseWhatTheyCannotAnswer) {
  const auto search = [&](std::int64_t weight, VertexId source) {
    const PlainGraph<std::int64_t> chain{.vertices = 4,
                                         .rows = {{0, 1, weight}, {1, 2, weight}, {2, 3, weight}}};
    return by_hibana(chain.load(context, 2), source);
  };
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  EXPECT_THAT([&] { return search(-1, 0); }, ThrowsMessage<InputError>(HasSubstr("negative")));
  EXPECT_THAT([&] { return search(most, 0); }, ThrowsMessage<InputError>(HasSubstr("too large")));
  EXPECT_THAT([&] { return search(1, 9); },
              ThrowsMessage<InputError>(HasSubstr("no vertex \"9\"")));
  EXPECT_EQ(std::get<0>(search(most, 2)[3]), static_cast<double>(most));
}

TEST(SearchRecovery, TheAnswerSurvivesTheLossOfAnExecutor) {
  std::mt19937_64 random(3);
  const auto grid = shuffled_grid(random, 200);
  int victim = 0;
  int losses = 0;
  std::atomic<bool> armed = false;
  Context context({.master = "local-cluster[3,1,512]", .checkpoint_interval = 0},
                  [&](const Event& happened) {
                    if (const auto* joined = std::get_if<event::ExecutorJoined>(&happened.body))
                      victim = joined->process;
                    losses += std::holds_alternative<event::ExecutorLost>(happened.body);
                    if (std::holds_alternative<event::CheckpointCommitted>(happened.body) &&
                        armed.exchange(false))
                      kill(victim, SIGKILL);
                  });
  const auto graph = grid.load(context, 4).compute();
  armed = true;
  EXPECT_EQ(by_hibana(graph, 7), by_boost(grid, 7));
  EXPECT_EQ(losses, 1);
}

}  // namespace
}  // namespace hibana::graph
