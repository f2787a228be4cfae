#include "commands/traffic_arguments.hpp"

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
                    "A table of from, to and volume, or REPETITA, SNDlib or TNTP demands");
}

Argument TrafficArguments::check_flag() {
  Argument argument = option("--max-utilization", "FRACTION", max_utilization_,
                             "Exit with 3 if a link is fuller than this, or a demand has no route");
  argument.store = [this, name = argument.name, store = argument.store](const std::string& text) {
    store(text);
    if (max_utilization_ < 0) detail::refuse(name, text, "a fraction from 0 up, such as 0.8");
  };
  return argument;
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
