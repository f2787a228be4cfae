// Lesson 5, Pregel from Bellman-Ford to priorities: docs/lessons/5-pregel.md
#include <algorithm>
#include <hibana/graph/pregel.hpp>
#include <hibana/hibana.hpp>
#include <limits>
#include <optional>

#include "meter.hpp"
#include "runner.hpp"

namespace {

using namespace hibana::graph;

constexpr int unreached = std::numeric_limits<int>::max();
constexpr double no_limit = std::numeric_limits<double>::infinity();

struct Road {
  int from;
  int to;
  int cost;
};

/// What a junction knows: its least cost so far, and whether its neighbours have yet to hear it.
struct Junction {
  int cost = unreached;
  bool has_news = false;
};

hibana::Dataset<Road> read_roads(hibana::Context& context) {
  return context.csv_file<Road>("datasets/samples/roads.csv", {"from", "to", "cost"}, 2);
}

/// Bellman-Ford from junction 0, with a job and new datasets in every round.
long with_joins(const hibana::Dataset<Road>& roads, Meter& meter) {
  hibana::Context& context = roads.context();
  const auto roads_out = roads.key_by([](Road road) { return road.from; }).partition_by(2).cache();
  auto junctions = context.parallelize<std::pair<int, Junction>>({{0, {0, true}}}).partition_by(2);

  const auto messages = context.accumulator<long>(0);
  const auto make_offer = [](std::pair<Junction, Road> start, const auto& sent) {
    sent.add(1);
    return std::pair{start.second.to, start.first.cost + start.second.cost};
  };
  const auto take_offer = [](std::pair<std::optional<Junction>, std::optional<int>> both) {
    const int known = both.first ? both.first->cost : unreached;
    const int offer = both.second.value_or(unreached);
    return Junction{std::min(known, offer), offer < known};
  };
  while (true) {
    meter.add("rounds", 1);
    const auto senders = junctions.filter([](const auto& entry) { return entry.second.has_news; });
    if (senders.count() == 0) break;
    const auto offers = senders.join(roads_out).values().map(make_offer, messages);
    const auto best_offers = offers.reduce_by_key([](int a, int b) { return std::min(a, b); });
    junctions = junctions.full_outer_join(best_offers).map_values(take_offer).cache();
  }
  meter.add("messages", messages.value());

  long total = 0;
  for (const auto& [id, junction] : junctions.collect()) total += junction.cost;
  return total;
}

/// The same as a vertex program. A junction keeps its news until a horizon has reached its cost,
/// and the horizon moves out by `pace` in each superstep. With no limit, this is Bellman-Ford.
struct Search {
  using State = Junction;
  using Message = int;
  static constexpr Message no_message = unreached;

  VertexId source;
  double pace;

  [[nodiscard]] Junction initial(const Vertex<None>& vertex) const {
    return vertex.id == source ? Junction{0, true} : Junction{};
  }
  void compute(Junction& junction, int offer, Superstep<>& step) const {
    if (offer < junction.cost) junction = {offer, true};
    if (junction.has_news && junction.cost <= pace * static_cast<double>(step.number + 1)) {
      step.send_along_edges();
      junction.has_news = false;
    }
    if (!junction.has_news) step.vote_to_halt();
  }
  static int send(const Junction& junction, const OutEdge<int>& road) {
    return junction.cost + road.value;
  }
  static int combine(int a, int b) { return std::min(a, b); }
};

/// The same again, as a monotone program. It states a priority, and the runtime sets the pace.
struct NearestFirst {
  using Label = int;
  static constexpr Label unreached = ::unreached;

  VertexId source;

  [[nodiscard]] int initial(const Vertex<None>& vertex) const {
    return vertex.id == source ? 0 : unreached;
  }
  static int send(int cost, const OutEdge<int>& road) { return cost + road.value; }
  static int priority(int cost) { return cost; }
};

Graph<None, int> build_graph(const hibana::Dataset<Road>& roads) {
  const auto edges = roads.map([](Road road) { return Edge<int>{road.from, road.to, road.cost}; });
  return Graph<None, int>::from_edges(edges, {.partitions = 2});
}

/// The sum of the costs of the junctions that were reached.
template <class State>
long total_of(const Graph<State, int>& result) {
  long total = 0;
  for (const auto& [id, state] : result.vertices().collect()) {
    if (const int cost = Junction(state).cost; cost != unreached) total += cost;
  }
  return total;
}

void lesson(hibana::Context& context) {
  const auto roads = read_roads(context);
  const auto network = build_graph(roads);
  const VertexId source = network.require(0);

  Meter meter(context, {"rounds", "messages", "jobs"}, "sum of costs");
  meter.report("Bellman-Ford by joins", with_joins(roads, meter));
  meter.report("Bellman-Ford in Pregel", total_of(pregel(network, Search{source, no_limit})));
  meter.report("at a pace of 500", total_of(pregel(network, Search{source, 500})));

  // Its work depends on timing, so it gets no row.
  fmt::print("\nnearest first: {}\n", total_of(pregel(network, NearestFirst{source})));
}

// The answer to the exercise follows.

void answer(hibana::Context& context) {
  const auto network = build_graph(read_roads(context));
  const VertexId source = network.require(0);

  Meter meter(context, {"rounds", "messages"}, "sum of costs");
  for (const double pace : {1000, 250}) {
    meter.report(fmt::format("at a pace of {:g}", pace),
                 total_of(pregel(network, Search{source, pace})));
  }
}

}  // namespace

int main(int argc, char** argv) { return run_lesson(argc, argv, lesson, answer); }
