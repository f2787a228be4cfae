#include <string>
#include <vector>

#include "commands.hpp"
#include "commands/partitioned_routes.hpp"

namespace hibana::cli {
namespace {

void write_distances(Invocation& invocation, const graph::Atlas& atlas,
                     const std::vector<graph::Distance>& distances, bool with_nearest) {
  constexpr graph::VertexId rows_at_once = 1U << 16U;
  std::vector<std::string> columns{"vertex", "cost", "previous"};
  if (with_nearest) columns.emplace_back("nearest");
  RowWriter rows(invocation.table(std::move(columns)));
  const auto write_vertex = [&](graph::VertexId vertex) {
    vertex == graph::no_vertex ? rows.empty() : rows.id(atlas.name(vertex));
  };
  for (graph::VertexId vertex = 0; vertex < distances.size(); ++vertex) {
    write_vertex(vertex);
    write_cost(rows, atlas, distances[vertex].cost);
    write_vertex(distances[vertex].previous);
    if (with_nearest) write_vertex(distances[vertex].origin);
    if (vertex % rows_at_once == 0) invocation.write(rows);
  }
  invocation.write(rows);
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
    write_distances(invocation, atlas, measure(atlas, origins, options_), origins.size() > 1);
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
