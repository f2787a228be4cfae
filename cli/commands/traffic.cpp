#include <optional>

#include "commands.hpp"
#include "commands/atlas_arguments.hpp"
#include "commands/traffic_arguments.hpp"
#include "hibana/graph/traffic/loads.hpp"

namespace hibana::cli {
namespace {

using graph::ArcId;
using graph::Atlas;

enum class TrafficBy : std::uint8_t { link, demand };

class TrafficCommand : public Command {
 public:
  Description describe() override {
    return {.name = "traffic",
            .summary = "Route demands over equal-cost paths, and find the load on each link",
            .example = "hibana traffic links.csv demands.csv --undirected --max-utilization 0.8",
            .arguments = network_.around(
                {traffic_.demands_argument(),
                 choice("--by", by_, {{"link", TrafficBy::link}, {"demand", TrafficBy::demand}},
                        "A row for each direction of a link (the default), or each demand's cost"),
                 option("--through", "LINK", through_, "List the demands on this link instead"),
                 traffic_.capacity_flag(), traffic_.check_flag()})};
  }

  void run(Invocation& invocation) override {
    if (through_ && by_ == TrafficBy::link)
      throw InputError("give --through or --by link, not both");
    const Atlas atlas = traffic_.with_capacities(network_.load(invocation));
    const auto links = through_ ? atlas.require_links(*through_) : std::vector<graph::LinkId>{};
    const auto demands = load_demands(invocation, traffic_.demands(), atlas);
    graph::Loads loads;
    if (!through_ || traffic_.is_checked()) {
      loads = graph::route_demands(invocation.context(), atlas, demands);
      traffic_.check(invocation, atlas, loads);
    }
    const auto write_demand = [&](RowWriter& rows, std::size_t demand) -> RowWriter& {
      const auto& [from, to, volume] = demands[demand];
      return rows.id(atlas.name(from)).id(atlas.name(to)).real(volume);
    };

    if (through_) {
      const auto shares = graph::demands_through(invocation.context(), atlas, demands, links);
      write_table(invocation, {"from", "to", numbers("volume"), numbers("load")}, shares.size(),
                  [&](RowWriter& rows, std::size_t row) {
                    write_demand(rows, shares[row].demand).real(shares[row].load);
                  });
    } else if (by_ == TrafficBy::demand) {
      write_table(invocation, {"from", "to", numbers("volume"), numbers("cost")}, demands.size(),
                  [&](RowWriter& rows, std::size_t row) {
                    write_cost(write_demand(rows, row), atlas, loads.costs[row]);
                  });
    } else {
      write_table(
          invocation,
          {"link", "from", "to", numbers("load"), numbers("capacity"), numbers("utilization")},
          atlas.arcs.size(), [&](RowWriter& rows, std::size_t arc) {
            const double capacity = atlas.links[atlas.arcs[arc].link].capacity;
            write_arc(rows, atlas, static_cast<ArcId>(arc)).real(loads.arcs[arc].load);
            capacity > 0 ? rows.real(capacity) : rows.empty();
            rows.real(loads.arcs[arc].utilization);
          });
    }
    draw_atlas(invocation, atlas, [&] {
      if (loads.arcs.empty()) loads = graph::route_demands(invocation.context(), atlas, demands);
      return graph::Overlay{.measure = "load", .layers = {{.loads = loads.arcs}}};
    });
  }

 private:
  AtlasArguments network_;
  TrafficArguments traffic_;
  std::optional<TrafficBy> by_;
  std::optional<std::string> through_;
};

}  // namespace

std::unique_ptr<Command> traffic_command() { return std::make_unique<TrafficCommand>(); }

}  // namespace hibana::cli
