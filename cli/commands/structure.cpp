// The commands that look at a graph's links and not at their costs.

#include "hibana/graph/network/structure.hpp"

#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "commands/network_arguments.hpp"
#include "hibana/graph/drawing/network.hpp"

namespace hibana::cli {
namespace {

void write_value(RowWriter& rows, double value) { rows.real(value); }
void write_value(RowWriter& rows, std::uint64_t value) { rows.integer(value); }
void write_value(RowWriter& rows, IdView value) { rows.id(value); }

template <class Column>
std::vector<Piece> format_column(const Column& column, const RowFormat& format) {
  RowWriter rows(format);
  for (std::size_t row = 0; row < column.size(); ++row) {
    write_value(rows.id(column.vertex(row)), column.values[row]);
  }
  return rows.take();
}

template <class Column>
void write_column(Invocation& invocation, const Heading& heading, const Dataset<Column>& column) {
  invocation.write(
      column.flat_map(fn<format_column<Column>>, invocation.table({"vertex", heading})));
}

/// Writes the column that `ask(network)` gives.
void answer(Invocation& invocation, const NetworkArguments& arguments, const Heading& heading,
            auto ask) {
  graph::NetworkOptions reading = arguments.options(invocation);
  reading.weight = "hops";
  std::optional network = arguments.load(invocation, reading);
  const auto column = ask(*network);
  if (!invocation.has_report()) network.reset();
  write_column(invocation, heading, column);
  invocation.illustrate([&](Report& report) {
    report.add(graph::draw(*network, {.measure = heading.name, .values = column}));
  });
}

class PageRankCommand : public Command {
 public:
  Description describe() override {
    return {
        .name = "pagerank",
        .summary = "Rank vertices by PageRank; the ranks sum to 1",
        .example = "hibana pagerank links.csv --directed --iterations 20",
        .arguments = network_.around(
            {option("--from", "VERTEX", sources_, "Start walks only here; may be repeated"),
             option("--iterations", "N", options_.iterations, "Run this many, not to convergence"),
             option("--damping", "X", options_.damping, "The chance of following a link (0.85)")})};
  }

  void run(Invocation& invocation) override {
    options_.sources.assign(sources_.begin(), sources_.end());
    answer(invocation, network_, numbers("rank"),
           [&](const graph::Network& network) { return network.pagerank(options_); });
  }

 private:
  NetworkArguments network_;
  std::vector<std::string> sources_;
  graph::PageRankOptions options_;
};

class ComponentsCommand : public Command {
 public:
  Description describe() override {
    return {.name = "components",
            .summary = "Name each vertex's connected component by its first vertex",
            .example = "hibana components links.csv --undirected",
            .arguments = network_.around(
                {flag("--strong", strong_, "Join only vertices that reach each other both ways")})};
  }

  void run(Invocation& invocation) override {
    answer(invocation, network_, "component", [&](const graph::Network& network) {
      return strong_ ? graph::strong_components(network) : network.components();
    });
  }

 private:
  NetworkArguments network_;
  bool strong_ = false;
};

class CommunitiesCommand : public Command {
 public:
  Description describe() override {
    return {.name = "communities",
            .summary = "Find communities by label propagation",
            .example = "hibana communities links.csv --undirected --iterations 20",
            .arguments = network_.around(
                {option("--iterations", "N", options_.iterations, "Run at most this many (10)")})};
  }

  void run(Invocation& invocation) override {
    answer(invocation, network_, "community",
           [&](const graph::Network& network) { return graph::communities(network, options_); });
  }

 private:
  NetworkArguments network_;
  graph::CommunityOptions options_;
};

class ClusteringCommand : public Command {
 public:
  Description describe() override {
    return {.name = "clustering",
            .summary = "Find how closely each vertex's neighbours are linked to each other",
            .example = "hibana clustering links.csv --undirected",
            .arguments = network_.around(
                {flag("--triangles", triangles_, "Count each vertex's triangles instead")})};
  }

  void run(Invocation& invocation) override {
    if (triangles_) {
      answer(invocation, network_, counts("triangles"),
             [](const graph::Network& network) { return graph::triangles(network); });
    } else {
      answer(invocation, network_, numbers("coefficient"),
             [](const graph::Network& network) { return graph::clustering(network); });
    }
  }

 private:
  NetworkArguments network_;
  bool triangles_ = false;
};

}  // namespace

std::unique_ptr<Command> pagerank_command() { return std::make_unique<PageRankCommand>(); }
std::unique_ptr<Command> components_command() { return std::make_unique<ComponentsCommand>(); }
std::unique_ptr<Command> communities_command() { return std::make_unique<CommunitiesCommand>(); }
std::unique_ptr<Command> clustering_command() { return std::make_unique<ClusteringCommand>(); }

}  // namespace hibana::cli
