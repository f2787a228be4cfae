#include <cstdio>
#include <hibana/graph/route.hpp>
#include <hibana/hibana.hpp>

using namespace hibana::graph;

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& context) {
    const auto links = context.parallelize<Edge<int>>({{"Oslo", "Berlin", 9},
                                                       {"Oslo", "Malmo", 4},
                                                       {"Malmo", "Berlin", 3},
                                                       {"Berlin", "Wien", 5}});
    const auto network = Graph<None, int>::from_edges(links, {.direction = Direction::undirected});

    if (const auto route = route_to(shortest_paths(network, "Oslo"), "Wien")) {
      for (const hibana::Id& stop : route->vertices) std::printf("%s ", stop.str().c_str());
      std::printf("costs %lu\n", route->cost);
    }
  });
}
