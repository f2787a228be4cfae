// The commands that ask for cheapest routes.

#include <string>
#include <vector>

#include "commands.hpp"
#include "commands/network_arguments.hpp"
#include "hibana/graph/network.hpp"

namespace hibana::cli {
namespace {

void write_cost(RowWriter& rows, const graph::RouteCost& cost) {
  if (const auto* exact = std::get_if<Decimal>(&cost.value)) {
    rows.decimal(*exact);
  } else {
    rows.real(cost.to_double());
  }
}

std::vector<Piece> format_distances(const graph::Distances& distances, const RowFormat& format) {
  RowWriter rows(format);
  for (std::size_t row = 0; row < distances.size(); ++row) {
    rows.id(distances.vertex(row));
    write_cost(rows, distances.values.cost(row));
    if (const auto previous = distances.values.previous(row)) {
      rows.id(*previous);
    } else {
      rows.empty();
    }
  }
  return rows.take();
}

template <class Step>
std::string join_steps(const std::vector<Step>& steps) {
  std::string text;
  for (const Step& step : steps) (text += &step == steps.data() ? "" : " > ") += Id(step).str();
  return text;
}

class DistancesCommand : public Command {
 public:
  Description describe() override {
    return {
        .name = "distances",
        .summary = "Find the cost from one vertex to every other",
        .example = "hibana distances links.csv --from Berlin --undirected",
        .arguments = network_.around(
            {required(option("--from", "VERTEX", source_, "The source")), network_.weight_flag()})};
  }

  void run(Invocation& invocation) override {
    const auto distances = network_.load(invocation, network_.options()).distances(source_);
    invocation.write(
        distances.flat_map(fn<format_distances>, invocation.table({"vertex", "cost", "previous"})));
  }

 private:
  NetworkArguments network_;
  std::string source_;
};

class RouteCommand : public Command {
 public:
  Description describe() override {
    return {.name = "route",
            .summary = "Find the cheapest route between two vertices",
            .example = "hibana route links.csv Amsterdam Berlin --undirected",
            .arguments = network_.around({positional("START", start_, "Where the route starts"),
                                          positional("END", end_, "Where it ends"),
                                          network_.weight_flag()})};
  }

  void run(Invocation& invocation) override {
    const auto route = network_.load(invocation, network_.options()).route(start_, end_);
    RowWriter rows(invocation.table({"cost", "hops", "path", "links"}));
    write_cost(rows, route.cost);
    if (route.cost.reachable()) {
      rows.integer(route.links.size())
          .text(join_steps(route.vertices))
          .text(join_steps(route.links));
    } else {
      rows.empty().empty().empty();
    }
    invocation.write(rows);
  }

 private:
  NetworkArguments network_;
  std::string start_;
  std::string end_;
};

}  // namespace

std::unique_ptr<Command> distances_command() { return std::make_unique<DistancesCommand>(); }
std::unique_ptr<Command> route_command() { return std::make_unique<RouteCommand>(); }

}  // namespace hibana::cli
