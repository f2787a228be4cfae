// graph PATH [WEIGHT]; paths SOURCE; own-paths SOURCE; pagerank ROUNDS; components
//
// A time ends when the answer is in the executors' memory. Summing it up for the check is not
// timed. After a last word `collect`, it ends when the driver has the answer in order.
#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <unordered_map>
#include <variant>

#include "hibana/graph/network.hpp"
#include "requests.hpp"

namespace hibana::benchmark {
namespace {

/// Shortest paths as a user would write them, keeping all that the built-in program keeps.
struct OwnPaths {
  struct Label {
    std::uint64_t cost;
    std::uint64_t hops;
    graph::LinkId link;
    graph::VertexId previous;
    auto operator<=>(const Label&) const = default;
  };
  static constexpr Label unreached{UINT64_MAX, 0, graph::no_link, graph::no_vertex};

  graph::VertexId source;

  [[nodiscard]] Label initial(const auto& vertex) const {
    return vertex.id == source ? Label{0, 0, graph::no_link, graph::no_vertex} : unreached;
  }
  static Label send(const Label& route, const auto& edge) {
    return {route.cost + edge.value, route.hops + 1, edge.link, edge.from};
  }
  static std::uint64_t priority(const Label& route) { return route.cost; }
};

struct Tally {
  double reached = 0;
  double total_cost = 0;

  void add(double cost) {
    ++reached;
    total_cost += cost;
  }
};

Reply tally_up(double seconds, const Dataset<Tally>& tallies) {
  const Tally all = tallies.reduce(
      [](Tally a, Tally b) { return Tally{a.reached + b.reached, a.total_cost + b.total_cost}; });
  return {{"seconds", seconds}, {"reached", all.reached}, {"total_cost", all.total_cost}};
}

/// Only the values are collected, since a caller needs the vertices just once.
template <class Values>
double seconds_until(const Stopwatch& timer, const Dataset<graph::VertexColumn<Values>>& answer,
                     const Words& words) {
  if (words.empty() || words.back() != "collect") return timer.seconds();
  const auto values =
      answer.map([](const graph::VertexColumn<Values>& part) { return part.values; }).collect();
  return timer.seconds();
}

class Graphs {
 public:
  explicit Graphs(Context& ctx) : ctx_(ctx) {}

  /// As a command reads a file when it is given no flags. Those that ignore costs read `hops`.
  Reply load(const Words& words) {
    network_.reset();
    const Stopwatch timer;
    double read = 0;
    auto subscription = ctx_.subscribe([&](const Event& heard) {
      const auto* step = std::get_if<event::LoopStep>(&heard.body);
      if (step != nullptr && step->loop == graph::Network::rows_read) read = timer.seconds();
    });
    network_ =
        graph::Network::load(ctx_, words.at(0), {.weight = words.size() > 1 ? words[1] : ""});
    const double seconds = timer.seconds();
    subscription.reset();
    return {{"seconds", seconds}, {"read", read}, {"build", seconds - read}};
  }

  Reply paths(const Words& words) {
    const Stopwatch timer;
    const auto distances = network_.value().distances(words.at(0));
    const double seconds = seconds_until(timer, distances, words);
    return tally_up(seconds, distances.map([](const graph::Distances& part) {
      Tally tally;
      for (std::size_t row = 0; row < part.size(); ++row) {
        if (const auto cost = part.values.cost(row); cost.reachable()) tally.add(cost.to_double());
      }
      return tally;
    }));
  }

  Reply own_paths(const Words& words) {
    const auto& links =
        std::get<graph::Graph<graph::None, std::uint32_t>>(network_.value().graph());
    const Stopwatch timer;
    const auto routes = graph::pregel(links, OwnPaths{links.require(words.at(0))}).compute();
    const double seconds = timer.seconds();
    return tally_up(seconds, routes.values().map([](const Array<OwnPaths::Label>& labels) {
      Tally tally;
      for (const OwnPaths::Label& label : labels) {
        if (label != OwnPaths::unreached) tally.add(static_cast<double>(label.cost));
      }
      return tally;
    }));
  }

  Reply pagerank(const Words& words) {
    const Stopwatch timer;
    const auto ranks = network_.value().pagerank({.iterations = std::stoi(words.at(0))});
    Reply reply{{"seconds", seconds_until(timer, ranks, words)}};
    double squares = 0;
    double highest = 0;
    for (const graph::PageRanks& part : ranks.collect()) {
      for (std::size_t row = 0; row < part.size(); ++row) {
        squares += part.values[row] * part.values[row];
        if (part.values[row] <= highest) continue;
        highest = part.values[row];
        reply["top"] = static_cast<double>(part.vertex(row).number());
      }
    }
    reply["norm"] = std::sqrt(squares);
    return reply;
  }

  Reply components(const Words& words) {
    const Stopwatch timer;
    const auto names = network_.value().components();
    const double seconds = seconds_until(timer, names, words);
    std::unordered_map<std::string, double> sizes;
    double largest = 0;
    for (const graph::ComponentNames& part : names.collect()) {
      for (std::size_t row = 0; row < part.size(); ++row) {
        largest = std::max(largest, ++sizes[part.values[row].str()]);
      }
    }
    return {{"seconds", seconds}, {"count", sizes.size()}, {"largest", largest}};
  }

 private:
  Context& ctx_;
  std::optional<graph::Network> network_;
};

}  // namespace

Requests requests(Context& ctx) {
  const auto graphs = std::make_shared<Graphs>(ctx);
  return {{"graph", std::bind_front(&Graphs::load, graphs)},
          {"paths", std::bind_front(&Graphs::paths, graphs)},
          {"own-paths", std::bind_front(&Graphs::own_paths, graphs)},
          {"pagerank", std::bind_front(&Graphs::pagerank, graphs)},
          {"components", std::bind_front(&Graphs::components, graphs)}};
}

}  // namespace hibana::benchmark
