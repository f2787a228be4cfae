#include <string>
#include <vector>

#include "commands.hpp"
#include "commands/partitioned_routes.hpp"
#include "hibana/graph/routes/dense.hpp"

namespace hibana::cli {
namespace {

void write_distances(Invocation& invocation, const graph::Atlas& atlas,
                     const std::vector<graph::Distance>& distances, bool with_nearest) {
  std::vector<Heading> columns{"vertex", numbers("cost"), "previous"};
  if (with_nearest) columns.emplace_back("nearest");
  const auto cells = [&](RowWriter& rows, std::size_t row) {
    const auto write_vertex = [&](graph::VertexId vertex) {
      vertex == graph::no_vertex ? rows.empty() : rows.id(atlas.name(vertex));
    };
    write_vertex(static_cast<graph::VertexId>(row));
    write_cost(rows, atlas, distances[row].cost);
    write_vertex(distances[row].previous);
    if (with_nearest) write_vertex(distances[row].origin);
  };
  write_table(invocation, std::move(columns), distances.size(), cells);
}

graph::Overlay costs_of(const graph::Atlas& atlas, const std::vector<graph::Distance>& distances) {
  graph::Overlay overlay{.measure = "cost"};
  for (const graph::Distance& distance : distances) {
    overlay.values.numbers.push_back(graph::real_cost(distance.cost, atlas.scale));
  }
  return overlay;
}

class DistancesCommand : public Command {
 public:
  Description describe() override {
    return {.name = "distances",
            .summary = "Find every vertex's cost from or to the nearest of some vertices",
            .example = "hibana distances links.csv --from Berlin --undirected",
            .arguments = network_.around(
                {option("--from", "VERTEX", sources_, "The source; repeat it for the nearest"),
                 option("--to", "VERTEX", targets_, "The target instead; may be repeated too"),
                 limit_flag(options_, "Count a vertex that costs more as unreachable")})};
  }

  void run(Invocation& invocation) override {
    if (sources_.empty() == targets_.empty()) {
      throw InputError(sources_.empty() ? "--from or --to is required; see hibana distances --help"
                                        : "give --from or --to, not both; `route` takes two ends");
    }
    const bool plain = sources_.size() == 1 && !options_.limit;
    if (plain && write_partitioned_distances(invocation, network_, sources_[0])) return;

    const graph::Atlas atlas = network_.load_costs(invocation);
    std::vector<graph::VertexId> origins;
    for (const std::string& name : sources_.empty() ? targets_ : sources_) {
      origins.push_back(atlas.require(name));
    }
    const auto measure = sources_.empty() ? graph::distances_to : graph::distances_from;
    const auto distances = measure(atlas, origins, options_);
    write_distances(invocation, atlas, distances, origins.size() > 1);
    invocation.illustrate([&](Report& report) {
      report.add(graph::draw(invocation.context(), atlas, costs_of(atlas, distances),
                             {origins, sources_.empty(), options_.limit}));
    });
  }

 private:
  RouteArguments network_;
  std::vector<std::string> sources_;
  std::vector<std::string> targets_;
  graph::DistanceOptions options_;
};

}  // namespace

std::unique_ptr<Command> distances_command() { return std::make_unique<DistancesCommand>(); }

}  // namespace hibana::cli
