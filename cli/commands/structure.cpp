// The commands that look at a graph's links and not at their costs.

#include <vector>

#include "commands.hpp"
#include "commands/network_arguments.hpp"
#include "hibana/graph/network.hpp"

namespace hibana::cli {
namespace {

std::vector<Piece> format_ranks(const graph::PageRanks& ranks, const RowFormat& format) {
  RowWriter rows(format);
  for (std::size_t row = 0; row < ranks.size(); ++row)
    rows.id(ranks.vertex(row)).real(ranks.values[row]);
  return rows.take();
}

std::vector<Piece> format_components(const graph::ComponentNames& components,
                                     const RowFormat& format) {
  RowWriter rows(format);
  for (std::size_t row = 0; row < components.size(); ++row) {
    rows.id(components.vertex(row)).id(components.values[row]);
  }
  return rows.take();
}

class PageRankCommand : public Command {
 public:
  Description describe() override {
    return {
        .name = "pagerank",
        .summary = "Rank vertices by PageRank; the ranks sum to 1",
        .example = "hibana pagerank links.csv --directed --iterations 20",
        .arguments = network_.around(
            {option("--iterations", "N", options_.iterations, "Run this many, not to convergence"),
             option("--damping", "X", options_.damping, "The chance of following a link (0.85)")})};
  }

  void run(Invocation& invocation) override {
    graph::NetworkOptions reading = network_.options();
    reading.weight = "hops";
    const auto ranks = network_.load(invocation, reading).pagerank(options_);
    invocation.write(ranks.flat_map(fn<format_ranks>, invocation.table({"vertex", "rank"})));
  }

 private:
  NetworkArguments network_;
  graph::PageRankOptions options_;
};

class ComponentsCommand : public Command {
 public:
  Description describe() override {
    return {.name = "components",
            .summary = "Name each vertex's connected component by its first vertex",
            .example = "hibana components links.csv --undirected",
            .arguments = network_.around({})};
  }

  void run(Invocation& invocation) override {
    graph::NetworkOptions reading = network_.options();
    reading.weight = "hops";
    reading.both_ways = true;
    const auto components = network_.load(invocation, reading).components();
    invocation.write(
        components.flat_map(fn<format_components>, invocation.table({"vertex", "component"})));
  }

 private:
  NetworkArguments network_;
};

}  // namespace

std::unique_ptr<Command> pagerank_command() { return std::make_unique<PageRankCommand>(); }
std::unique_ptr<Command> components_command() { return std::make_unique<ComponentsCommand>(); }

}  // namespace hibana::cli
