#include <ranges>

#include "commands.hpp"
#include "commands/atlas_arguments.hpp"
#include "commands/traffic_arguments.hpp"
#include "hibana/graph/drawing/studies.hpp"
#include "hibana/graph/remarks.hpp"

namespace hibana::cli {
namespace {

using graph::ArcId;
using graph::Atlas;

enum class FailuresBy : std::uint8_t { link, failure };

void add_worst_failures(Report& report, const graph::Sweep& sweep) {
  const auto row = [&](const graph::Failure& failure) {
    return JsonText::list({sweep.name(failure), failure.max_utilization, failure.unrouted});
  };
  report.add("failures", "The worst failures",
             JsonText::object({{"count", sweep.failures.size()},
                               {"worst", JsonText::each(graph::worst_failures(sweep, 10), row)}}));
}

class FailuresCommand : public Command {
 public:
  Description describe() override {
    return {.name = "failures",
            .summary = "Reroute demands under every failure, and find each link's worst load",
            .example = "hibana failures links.csv demands.csv --undirected --fail links,groups",
            .arguments = network_.around(
                {traffic_.demands_argument(),
                 option("--fail", "KINDS", kinds_,
                        "Any of links (the default), nodes and groups, with commas between"),
                 choice("--depth", depth_, {{"1", 1}, {"2", 2}}, "2 also fails every pair"),
                 choice("--by", by_, {{"link", FailuresBy::link}, {"failure", FailuresBy::failure}},
                        "A row for each direction of a link (the default), or for each failure"),
                 traffic_.capacity_flag(), traffic_.check_flag()})};
  }

  void run(Invocation& invocation) override {
    const graph::SweepOptions wanted = options();
    const Atlas atlas = traffic_.with_capacities(network_.load(invocation));
    const auto demands = load_demands(invocation, traffic_.demands(), atlas);
    const auto sweep = graph::sweep_failures(invocation.context(), atlas, demands, wanted);
    if (const auto remark = graph::missing_groups(atlas, wanted)) invocation.notice(*remark);
    traffic_.check(invocation, atlas, sweep);
    invocation.illustrate([&](Report& report) {
      report.add(graph::draw(invocation.context(), atlas, demands, sweep));
      add_worst_failures(report, sweep);
    });

    if (by_ == FailuresBy::failure) {
      write_table(invocation, {"failure", numbers("max_utilization"), numbers("unrouted")},
                  sweep.failures.size(), [&](RowWriter& rows, std::size_t row) {
                    const graph::Failure& failure = sweep.failures[row];
                    rows.text(sweep.name(failure)).real(failure.max_utilization);
                    rows.real(failure.unrouted);
                  });
      return;
    }
    if (const auto remark = graph::stranding(sweep)) invocation.notice(*remark);
    write_table(invocation,
                {"link", "from", "to", numbers("load"), numbers("worst_load"),
                 numbers("worst_utilization"), "worst_failure"},
                atlas.arcs.size(), [&](RowWriter& rows, std::size_t arc) {
                  const auto& [load, utilization, failure] = sweep.worst[arc];
                  write_arc(rows, atlas, static_cast<ArcId>(arc)).real(sweep.normal.arcs[arc].load);
                  rows.real(load).real(utilization);
                  failure == graph::no_failure ? rows.empty()
                                               : rows.text(sweep.name(sweep.failures[failure]));
                });
  }

 private:
  [[nodiscard]] graph::SweepOptions options() const {
    graph::SweepOptions options{.links = kinds_.empty(), .depth = depth_};
    for (const std::string& list : kinds_) {
      for (const auto word : std::views::split(list, ',')) {
        const std::string kind(std::from_range, word);
        if (kind == "links") {
          options.links = true;
        } else if (kind == "nodes" || kind == "vertices") {
          options.vertices = true;
        } else if (kind == "groups") {
          options.groups = true;
        } else {
          detail::refuse("--fail", kind, "one of links, nodes and groups");
        }
      }
    }
    return options;
  }

  AtlasArguments network_;
  TrafficArguments traffic_;
  std::vector<std::string> kinds_;
  int depth_ = 1;
  FailuresBy by_ = FailuresBy::link;
};

}  // namespace

std::unique_ptr<Command> failures_command() { return std::make_unique<FailuresCommand>(); }

}  // namespace hibana::cli
