#include "commands/traffic_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hibana/errors.hpp"

namespace hibana::cli {
namespace {

void tell_of_unrouted(Invocation& invocation, const graph::Loads& loads) {
  if (loads.unrouted == 0) return;
  invocation.notice(fmt::format("no route for {} of {} demands, with a volume of {}",
                                std::ranges::count(loads.costs, graph::unreachable),
                                loads.costs.size(), loads.unrouted));
}

void judge(Invocation& invocation, const graph::Atlas& atlas, const graph::Loads& loads,
           const std::optional<std::string>& breach) {
  if (loads.costs.empty()) throw InputError("--max-utilization has no demands to check");
  if (const auto unknown = std::ranges::count(atlas.links, 0.0, &graph::Link::capacity)) {
    if (!breach && unknown == std::ssize(atlas.links)) {
      throw InputError(atlas.source +
                       ": --max-utilization needs capacities, and no link has one; "
                       "in a table, head their column \"capacity\"");
    }
    invocation.notice(fmt::format("--max-utilization skips {} of {} links, which have no capacity",
                                  unknown, atlas.links.size()));
  }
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
  tell_of_unrouted(invocation, loads);
  if (max_utilization_)
    judge(invocation, atlas, loads, find_breach(atlas, loads, *max_utilization_));
}

void TrafficArguments::check(Invocation& invocation, const graph::Atlas& atlas,
                             const graph::Sweep& sweep) const {
  tell_of_unrouted(invocation, sweep.normal);
  if (max_utilization_)
    judge(invocation, atlas, sweep.normal, find_breach(atlas, sweep, *max_utilization_));
}

RowWriter& write_arc(RowWriter& rows, const graph::Atlas& atlas, graph::ArcId arc) {
  const graph::AtlasArc& ends = atlas.arcs[arc];
  return rows.text(atlas.link_name(ends.link)).id(atlas.name(ends.from)).id(atlas.name(ends.to));
}

}  // namespace hibana::cli
