// graph PATH DIRECTION WEIGHT; breadth-first SOURCE; landmarks VERTEX...; strong-components;
// communities ITERATIONS; clustering; personalised-pagerank TOLERANCE SOURCE
// atlas PATH DIRECTION WEIGHT; betweenness vertices|links
//
// A time ends when the answer is in memory. Its digest, a sum in which the value at position `i`
// counts `1 + i % 97` times, is not timed.
#include <memory>
#include <optional>

#include "hibana/graph/betweenness/atlas.hpp"
#include "hibana/graph/breadth_first.hpp"
#include "hibana/graph/clustering.hpp"
#include "hibana/graph/communities.hpp"
#include "hibana/graph/landmarks.hpp"
#include "hibana/graph/network.hpp"
#include "hibana/graph/strong_components.hpp"
#include "requests.hpp"

namespace hibana::benchmark {
namespace {

using namespace graph;

double weight_of(std::size_t position) { return static_cast<double>(1 + (position % 97)); }

// What cannot be reached counts as 0.
double number_of(double value) { return value; }
double number_of(std::uint32_t value) { return value == BreadthFirst::unreached ? 0 : value; }
double number_of(const std::vector<std::uint64_t>& costs) {
  std::uint64_t sum = 0;
  for (const std::uint64_t cost : costs) sum += cost == infinite_cost<std::uint64_t> ? 0 : cost;
  return static_cast<double>(sum);
}

template <class V, class E>
Rounds<double> digest(Peer& peer, const Input<SharedShard<E>>& shards,
                      const Input<Array<V>>& input) {
  const SharedShard<E> shard = *shards.single();
  const auto values = input.single();
  double sum = 0;
  for (LocalId v = 0; v < values->size(); ++v) {
    sum += weight_of(shard->topology.vertices[v].id) * number_of((*values)[v]);
  }
  co_return co_await peer.sum(sum);
}

template <class V, class E>
Reply reply_with(const Stopwatch& timer, const Graph<V, E>& answer) {
  answer.compute();
  const double seconds = timer.seconds();
  const auto sums = resident_loop(answer.context(), answer.partitions(), fn<digest<V, E>>,
                                  answer.shards(), answer.values());
  return {{"seconds", seconds}, {"digest", sums.collect().front()}};
}

Direction direction_of(const std::string& word) {
  return word == "directed" ? Direction::directed : Direction::undirected;
}

class Algorithms {
 public:
  explicit Algorithms(Context& ctx) : ctx_(ctx) {}

  Reply load_graph(const Words& words) {
    network_ = Network::load(ctx_, words.at(0),
                             {.direction = direction_of(words.at(1)), .weight = weight(words)});
    return {};
  }

  Reply load_whole(const Words& words) {
    Notices notices;
    atlas_ = load_atlas(words.at(0),
                        {.direction = direction_of(words.at(1)), .weight = weight(words)}, notices);
    return {};
  }

  template <class E>
  Reply time(auto algorithm) const {
    const Stopwatch timer;
    return reply_with(timer, algorithm(std::get<Graph<None, E>>(network_.value().graph())));
  }

  Reply time_betweenness(const Words& words) {
    const Stopwatch timer;
    const auto values = words.at(0) == "links" ? link_betweenness(ctx_, atlas_.value())
                                               : betweenness(ctx_, atlas_.value());
    Reply reply{{"seconds", timer.seconds()}, {"digest", 0}};
    for (std::size_t i = 0; i < values.size(); ++i) reply["digest"] += weight_of(i) * values[i];
    return reply;
  }

 private:
  static std::string weight(const Words& words) { return words.at(2) == "hops" ? "hops" : ""; }

  Context& ctx_;
  std::optional<Network> network_;
  std::optional<Atlas> atlas_;
};

}  // namespace

Requests requests(Context& ctx) {
  const auto all = std::make_shared<Algorithms>(ctx);
  const auto on_links = [all](auto algorithm) {
    return [=](const Words& words) {
      return all->time<None>([&](const Graph<>& links) { return algorithm(links, words); });
    };
  };
  return {{"graph", std::bind_front(&Algorithms::load_graph, all)},
          {"atlas", std::bind_front(&Algorithms::load_whole, all)},
          {"betweenness", std::bind_front(&Algorithms::time_betweenness, all)},
          {"breadth-first", on_links([](const Graph<>& links, const Words& words) {
             return breadth_first(links, words.at(0));
           })},
          {"strong-components",
           on_links([](const Graph<>& links, const Words&) { return strong_components(links); })},
          {"communities", on_links([](const Graph<>& links, const Words& words) {
             return communities(links, {.iterations = std::stoi(words.at(0))});
           })},
          {"clustering",
           on_links([](const Graph<>& links, const Words&) { return clustering(links); })},
          {"personalised-pagerank", on_links([](const Graph<>& links, const Words& words) {
             return pagerank(links,
                             {.tolerance = std::stod(words.at(0)), .sources = {words.at(1)}});
           })},
          {"landmarks", [all](const Words& words) {
             return all->time<std::uint32_t>([&](const auto& links) {
               return landmarks(links, std::vector<Id>(words.begin(), words.end()));
             });
           }}};
}

}  // namespace hibana::benchmark
