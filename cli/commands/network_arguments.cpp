#include "commands/network_arguments.hpp"

#include "hibana/graph/network.hpp"

namespace hibana::cli {

std::vector<Argument> NetworkArguments::around(std::vector<Argument> own) {
  own.insert(own.begin(), graph_argument());
  own.append_range(direction_flags());
  return own;
}

Argument NetworkArguments::graph_argument() {
  return positional("GRAPH", path_,
                    "A table of links, a graph file such as GML or DIMACS, or a saved network");
}

std::vector<Argument> NetworkArguments::direction_flags() {
  return {flag("--directed", directed_, "A row is one direction"),
          flag("--undirected", undirected_, "A row is a cable, which carries both directions")};
}

Argument NetworkArguments::weight_flag() {
  return option(
      "--weight", "COLUMN|hops|km", weight_,
      "The cost: a column or attribute, 1 for every link, or the distance between its ends");
}

graph::NetworkOptions NetworkArguments::options() const {
  if (directed_ && undirected_) throw InputError("give --directed or --undirected, not both");
  graph::NetworkOptions options{.weight = weight_};
  if (directed_) options.direction = graph::Direction::directed;
  if (undirected_) options.direction = graph::Direction::undirected;
  return options;
}

graph::NetworkOptions NetworkArguments::options(const Invocation& invocation) const {
  graph::NetworkOptions all = options();
  all.table = invocation.reading();
  return all;
}

graph::Network NetworkArguments::load(Invocation& invocation,
                                      const graph::NetworkOptions& options) const {
  // This thread waits in `load`, so the listener has the stopwatch to itself.
  auto listening = invocation.context().subscribe([&](const Event& event) {
    const auto* step = std::get_if<event::LoopStep>(&event.body);
    if (step != nullptr && step->loop == graph::Network::rows_read) {
      invocation.stopwatch().begin(Phase::build);
    }
  });
  graph::Network network = graph::Network::load(invocation.context(), path_, options);
  listening.reset();
  invocation.stopwatch().begin(Phase::compute);
  return network;
}

}  // namespace hibana::cli
