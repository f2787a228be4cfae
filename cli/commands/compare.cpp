#include <limits>

#include "commands.hpp"
#include "commands/atlas_arguments.hpp"
#include "commands/traffic_arguments.hpp"
#include "hibana/graph/drawing/studies.hpp"
#include "hibana/graph/traffic/compare.hpp"

namespace hibana::cli {
namespace {

using graph::ArcId;
using graph::Atlas;

enum class ChangesBy : std::uint8_t { demand, link };

class CompareCommand : public Command {
 public:
  Description describe() override {
    std::vector<Argument> arguments{
        positional("OLD", old_path_, "The network before the change"),
        positional("NEW", new_path_, "The network after it. --without and the check apply to this"),
        traffic_.demands_argument(),
        choice("--by", by_, {{"demand", ChangesBy::demand}, {"link", ChangesBy::link}},
               "A row for each demand that moved (the default), or each direction of a link"),
        traffic_.capacity_flag(),
        traffic_.check_flag(),
        option("--old-without", "NAME", old_without_, "As --without, for OLD")};
    arguments.append_range(network_.flags());
    return {.name = "compare",
            .summary = "Find the demands and loads that a change to the network moves",
            .example = "hibana compare links.csv plan.csv demands.csv --undirected",
            .arguments = std::move(arguments)};
  }

  void run(Invocation& invocation) override {
    graph::AtlasOptions old_options = network_.options();
    old_options.without = old_without_;
    const Atlas before =
        traffic_.with_capacities(load_atlas(invocation, old_path_, old_options, "old"));
    const Atlas after =
        traffic_.with_capacities(load_atlas(invocation, new_path_, network_.options(), "new"));
    const auto demands = read_with_notices(invocation, [&](graph::Notices& notices) {
      return graph::load_named_demands(traffic_.demands(), before, after, notices,
                                       invocation.reading("demands"));
    });
    const auto change = graph::compare(invocation.context(), before, after, demands);
    traffic_.check(invocation, after, change.after);
    invocation.illustrate([&](Report& report) { report.add(graph::draw(before, after, change)); });

    if (by_ == ChangesBy::link) return write_links(invocation, before, after, change);
    write_table(invocation,
                {"from", "to", numbers("volume"), numbers("old_cost"), numbers("new_cost")},
                change.moved.size(), [&](RowWriter& rows, std::size_t row) {
                  const std::size_t demand = change.moved[row];
                  rows.id(demands[demand].from).id(demands[demand].to).real(demands[demand].volume);
                  write_cost(rows, before, change.before.costs[demand]);
                  write_cost(rows, after, change.after.costs[demand]);
                });
  }

 private:
  static void write_links(Invocation& invocation, const Atlas& before, const Atlas& after,
                          const graph::Comparison& change) {
    const auto load_of = [](const graph::Loads& loads, ArcId arc) {
      constexpr graph::ArcLoad absent{0, std::numeric_limits<double>::quiet_NaN()};
      return arc == graph::no_arc ? absent : loads.arcs[arc];
    };
    write_table(invocation,
                {"link", "from", "to", numbers("old_load"), numbers("new_load"),
                 numbers("old_utilization"), numbers("new_utilization")},
                change.arcs.size(), [&](RowWriter& rows, std::size_t row) {
                  const auto [old_arc, new_arc] = change.arcs[row];
                  const graph::ArcLoad was = load_of(change.before, old_arc);
                  const graph::ArcLoad now = load_of(change.after, new_arc);
                  old_arc == graph::no_arc ? write_arc(rows, after, new_arc)
                                           : write_arc(rows, before, old_arc);
                  rows.real(was.load).real(now.load).real(was.utilization).real(now.utilization);
                });
  }

  AtlasArguments network_;
  TrafficArguments traffic_;
  std::string old_path_;
  std::string new_path_;
  std::vector<std::string> old_without_;
  ChangesBy by_ = ChangesBy::demand;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace hibana::cli
