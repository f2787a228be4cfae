#include "commands/traffic_arguments.hpp"

#include "hibana/graph/atlas/changes.hpp"
#include "hibana/graph/remarks.hpp"

namespace hibana::cli {
namespace {

void check_study(Invocation& invocation, const graph::Atlas& atlas, const auto& study,
                 std::optional<double> max_utilization) {
  graph::Notices notices;
  const auto breach = graph::review(atlas, study, max_utilization, notices);
  for (std::string& notice : notices) invocation.notice(std::move(notice));
  if (breach) invocation.fail_check(*breach);
}

}  // namespace

Argument TrafficArguments::demands_argument() {
  return positional("DEMANDS", demands_,
                    "A table of from, to and volume, REPETITA or TNTP demands, or an SNDlib "
                    "network's own file again");
}

Argument TrafficArguments::check_flag() {
  Argument argument =
      option("--max-utilization", "FRACTION", max_utilization_,
             "Exit with 3 if a link is fuller than this (0.8 or 80%), or a demand has no route");
  argument.store = [this, store = argument.store](const std::string& text) {
    const bool percentage = text.ends_with('%');
    store(percentage ? text.substr(0, text.size() - 1) : text);
    if (percentage) *max_utilization_ /= 100;
    // Only a bare number can have been meant as a percentage.
    if (!percentage || !(*max_utilization_ >= 0)) graph::check_max_utilization(*max_utilization_);
  };
  return argument;
}

Argument TrafficArguments::capacity_flag() {
  return option("--default-capacity", "X", default_capacity_,
                "The capacity of each link that has none");
}

graph::Atlas TrafficArguments::with_capacities(graph::Atlas atlas) const {
  if (default_capacity_) graph::set_default_capacity(atlas, *default_capacity_);
  return atlas;
}

void TrafficArguments::check(Invocation& invocation, const graph::Atlas& atlas,
                             const graph::Loads& loads) const {
  check_study(invocation, atlas, loads, max_utilization_);
}

void TrafficArguments::check(Invocation& invocation, const graph::Atlas& atlas,
                             const graph::Sweep& sweep) const {
  check_study(invocation, atlas, sweep, max_utilization_);
}

RowWriter& write_arc(RowWriter& rows, const graph::Atlas& atlas, graph::ArcId arc) {
  const graph::AtlasArc& ends = atlas.arcs[arc];
  return rows.text(atlas.link_name(ends.link)).id(atlas.name(ends.from)).id(atlas.name(ends.to));
}

}  // namespace hibana::cli
