#include "hibana/graph/routes/matrix.hpp"

#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "commands/route_arguments.hpp"

namespace hibana::cli {
namespace {

std::vector<Piece> format_costs(const std::vector<graph::PairCost>& block,
                                const Broadcast<graph::Atlas>& atlas, const RowFormat& format) {
  RowWriter rows(format);
  for (const auto& [from, to, cost] : block) {
    write_cost(rows.id(atlas->name(from)).id(atlas->name(to)), *atlas, cost);
  }
  return rows.take();
}

class MatrixCommand : public Command {
 public:
  Description describe() override {
    return {.name = "matrix",
            .summary = "Find the costs between many vertices",
            .example = "hibana matrix links.csv --from depots.txt --to shops.txt --undirected",
            .arguments = network_.around(
                {option("--from", "FILE", from_, "The sources, one a line (all vertices)"),
                 option("--to", "FILE", to_, "The targets, one a line (all vertices)"),
                 option("--pairs", "FILE", pairs_, "Instead, a table of from and to"),
                 limit_flag(options_, "Leave out dearer pairs; with --pairs, give them inf")})};
  }

  void run(Invocation& invocation) override {
    if (pairs_ && (from_ || to_)) throw InputError("give --pairs, or --from and --to, not both");
    const auto atlas = invocation.context().broadcast(network_.load_costs(invocation));
    const auto costs = pairs_ ? of_pairs(invocation, atlas) : of_lists(invocation, atlas);
    invocation.write(
        costs.flat_map(fn<format_costs>, atlas, invocation.table({"from", "to", "cost"})));
  }

 private:
  using Costs = Dataset<std::vector<graph::PairCost>>;

  Costs of_pairs(Invocation& invocation, const Broadcast<graph::Atlas>& atlas) const {
    graph::Notices notices;
    auto pairs = graph::load_pairs(*pairs_, *atlas, notices);
    for (std::string& notice : notices) invocation.notice(std::move(notice));
    return graph::pair_costs(invocation.context(), atlas, std::move(pairs), options_);
  }

  Costs of_lists(Invocation& invocation, const Broadcast<graph::Atlas>& atlas) const {
    const auto list = [&](const std::optional<std::string>& path) {
      return path ? graph::load_vertices(*path, *atlas) : graph::all_vertices(*atlas);
    };
    auto from = list(from_);
    return graph::cost_matrix(invocation.context(), atlas, std::move(from), list(to_), options_);
  }

  RouteArguments network_;
  std::optional<std::string> from_;
  std::optional<std::string> to_;
  std::optional<std::string> pairs_;
  graph::DistanceOptions options_;
};

}  // namespace

std::unique_ptr<Command> matrix_command() { return std::make_unique<MatrixCommand>(); }

}  // namespace hibana::cli
