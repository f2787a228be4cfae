#include "hibana/graph/routes/matrix.hpp"

#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "commands/route_arguments.hpp"

namespace hibana::cli {
namespace {

const graph::Atlas& atlas_of(const graph::Atlas& atlas) { return atlas; }
const graph::Atlas& atlas_of(const graph::RouteIndex& index) { return index.atlas(); }

template <class Network>
std::vector<Piece> format_costs(const std::vector<graph::PairCost>& block,
                                const Broadcast<Network>& network, const RowFormat& format) {
  const graph::Atlas& atlas = atlas_of(*network);
  RowWriter rows(format);
  for (const auto& [from, to, cost] : block) {
    write_cost(rows.id(atlas.name(from)).id(atlas.name(to)), atlas, cost);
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
    if (network_.is_index()) return write_matrix(invocation, network_.load_index(invocation));
    write_matrix(invocation, network_.load_costs(invocation));
  }

 private:
  using Costs = Dataset<std::vector<graph::PairCost>>;

  template <class Network>
  void write_matrix(Invocation& invocation, Network loaded) const {
    const auto network = invocation.context().broadcast(std::move(loaded));
    const Costs costs = pairs_ ? of_pairs(invocation, network) : of_lists(invocation, network);
    invocation.write(costs.flat_map(fn<format_costs<Network>>, network,
                                    invocation.table({"from", "to", numbers("cost")})));
  }

  Costs of_pairs(Invocation& invocation, const auto& network) const {
    auto pairs = read_with_notices(invocation, [&](graph::Notices& notices) {
      return graph::load_pairs(*pairs_, atlas_of(*network), notices, invocation.reading("pairs"));
    });
    return graph::pair_costs(invocation.context(), network, std::move(pairs), options_);
  }

  Costs of_lists(Invocation& invocation, const auto& network) const {
    const graph::Atlas& atlas = atlas_of(*network);
    const auto list = [&](const std::optional<std::string>& path, const char* table) {
      return read_with_notices(invocation, [&](graph::Notices& notices) {
        return path ? graph::load_vertices(*path, atlas, notices, invocation.reading(table))
                    : graph::all_vertices(atlas);
      });
    };
    auto from = list(from_, "from");
    return graph::cost_matrix(invocation.context(), network, std::move(from), list(to_, "to"),
                              options_);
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
