// A vertex program of one's own: the most bandwidth that one route can carry from a source.
#include <algorithm>
#include <cstdio>
#include <hibana/graph/pregel.hpp>
#include <hibana/hibana.hpp>

using namespace hibana::graph;

struct WidestPath {
  static constexpr int fastest = 400;  // Gb/s

  // The runtime keeps the least label, so a label is how far a route falls short of the fastest.
  using Label = int;
  static constexpr Label unreached = fastest;

  VertexId source;

  [[nodiscard]] Label initial(const Vertex<None>& vertex) const {
    return vertex.id == source ? 0 : unreached;
  }
  static Label send(Label shortfall, const OutEdge<int>& link) {
    return std::max(shortfall, fastest - link.value);
  }
  static int priority(Label shortfall) { return shortfall; }
};

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& context) {
    const auto network = Graph<None, int>::from_edges(context.parallelize<Edge<int>>(
        {{"a", "b", 10}, {"a", "c", 100}, {"c", "b", 40}, {"b", "d", 100}, {"e", "a", 400}}));

    const auto widest = pregel(network, WidestPath{network.require("a")});
    for (const auto& [vertex, shortfall] : widest.vertices().collect()) {
      std::printf("%s %d\n", vertex.str().c_str(), WidestPath::fastest - shortfall);
    }
  });
}
