#include "commands/route_arguments.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <utility>

#include "hibana/graph/atlas/changes.hpp"

namespace hibana::cli {
namespace {

template <class Step>
std::string join_steps(const std::vector<Step>& steps) {
  std::string text;
  for (const Step& step : steps) (text += &step == steps.data() ? "" : " > ") += Id(step).str();
  return text;
}

}  // namespace

std::vector<Argument> RouteArguments::around(std::vector<Argument> own) {
  own.push_back(option("--costs", "FILE", costs_,
                       "New costs for some links: a table of from, to and cost, or link and cost"));
  std::vector<Argument> arguments = AtlasArguments::around(std::move(own));
  arguments.front().help += ", or the folder of an index";
  return arguments;
}

bool RouteArguments::is_changed() const {
  const graph::AtlasOptions asked = options();
  return costs_ || reopen || !asked.without.empty() || (asked.weight == "hops" && is_index());
}

graph::Atlas RouteArguments::load_costs(Invocation& invocation) const {
  return read_with_notices(invocation, [&](graph::Notices& notices) {
    if (is_index()) {
      graph::Atlas atlas = graph::RouteIndex::open_atlas(path());
      check_flags(atlas);
      change_stored(invocation, atlas, notices);
      return atlas;
    }
    graph::AtlasOptions reading = options();
    reading.table = invocation.reading();
    reading.capacities = false;
    graph::Atlas atlas = graph::load_atlas(path(), reading, notices);
    std::erase_if(notices,
                  [&](const auto& notice) { return std::ranges::contains(shown, notice); });
    apply_costs(invocation, atlas, notices);
    return atlas;
  });
}

graph::RouteIndex RouteArguments::load_index(Invocation& invocation,
                                             const graph::OpenOptions& opening) const {
  return read_with_notices(invocation, [&](graph::Notices& notices) {
    auto stored = graph::RouteIndex::open(path(), {.labels = opening.labels && !is_changed()});
    check_flags(stored.atlas());
    if (!is_changed()) return stored;
    graph::Atlas atlas = stored.atlas();
    change_stored(invocation, atlas, notices);
    invocation.stopwatch().begin(Phase::build);
    return stored.customize(std::move(atlas));
  });
}

void RouteArguments::check_flags(const graph::Atlas& stored) const {
  const graph::AtlasOptions asked = options();
  if (!asked.weight.empty() && asked.weight != "hops" &&
      !boost::iequals(asked.weight, stored.cost_name) &&
      "column " + asked.weight != stored.cost_name) {
    throw InputError(path() + ": an index keeps only the cost that it was built with; " +
                     "drop --weight, or index the network again with it");
  }
  // An undirected link has two arcs, unless it is a loop.
  const auto disagrees = [&](const graph::AtlasArc& arc) {
    return arc.from != arc.to &&
           stored.is_two_way(arc) != (asked.direction == graph::Direction::undirected);
  };
  if (asked.direction && std::ranges::any_of(stored.arcs, disagrees)) {
    throw InputError(path() + ": the index was built from " +
                     (asked.direction == graph::Direction::directed
                          ? "undirected links; drop --directed"
                          : "directed links; drop --undirected"));
  }
}

void RouteArguments::change_stored(const Invocation& invocation, graph::Atlas& stored,
                                   graph::Notices& notices) const {
  if (reopen) graph::reopen(stored);
  if (options().weight == "hops") {
    std::vector<graph::LinkCost> ones;
    for (graph::LinkId link = 0; link < stored.links.size(); ++link) ones.push_back({link, {1}});
    graph::set_costs(stored, ones, notices);
    stored.cost_name = "hops";
  }
  stored.close(options().without);
  apply_costs(invocation, stored, notices);
}

void RouteArguments::apply_costs(const Invocation& invocation, graph::Atlas& atlas,
                                 graph::Notices& notices) const {
  if (!costs_) return;
  const auto costs = graph::load_link_costs(*costs_, atlas, notices, invocation.reading("costs"));
  graph::set_costs(atlas, costs, notices);
}

Argument limit_flag(graph::DistanceOptions& options, std::string help) {
  return {.name = "--limit",
          .value_name = "COST",
          .help = std::move(help),
          .store = [&options](const std::string& text) {
            options.limit = parse_decimal(text);
            if (!options.limit) detail::refuse("--limit", text, "a number");
          }};
}

void write_route(RowWriter& rows, const std::vector<Id>& vertices,
                 const std::vector<std::string>& links) {
  if (vertices.empty()) {
    rows.empty().empty().empty();
  } else {
    rows.integer(links.size()).text(join_steps(vertices)).text(join_steps(links));
  }
}

}  // namespace hibana::cli
