#include "hibana/graph/drawing/studies.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "atlas/adjacency.hpp"

namespace hibana::graph {
namespace {

LoadLayer under_failure(Context& context, Atlas atlas, std::span<const Demand> demands,
                        const Sweep& sweep, const Failure& failure) {
  std::vector<ArcId> down = sweep.risks[failure.first].arcs;
  if (failure.second != no_risk) down.append_range(sweep.risks[failure.second].arcs);
  for (const ArcId arc : down) atlas.closed_arcs[arc] = 1;
  index_arcs(atlas);
  return {"Without " + sweep.name(failure), route_demands(context, atlas, demands).arcs, down};
}

/// `after` with no closures, and with what only `before` has. The new vertices are out of order.
class Union {
 public:
  Union(const Atlas& before, const Atlas& after) : atlas(after), before_(before), after_(after) {
    atlas.link_names = {};
    for (LinkId link = 0; link < after.links.size(); ++link) {
      atlas.link_names.push_back(IdView(after.link_name(link)));
    }
  }

  ArcId adopt(ArcId old) {
    const AtlasArc& arc = before_.arcs[old];
    const auto id = static_cast<ArcId>(atlas.arcs.size());
    const auto [link, is_new] = links_.try_emplace(arc.link, atlas.links.size());
    if (is_new) {
      atlas.links.push_back({id, link->second, 0});
      atlas.link_names.push_back(IdView(before_.link_name(arc.link)));
    }
    const Cost cost = atlas.cost_at_most(before_.decimal(arc.cost));
    atlas.arcs.push_back({vertex_for(arc.from), vertex_for(arc.to), link->second, no_arc, cost});
    return id;
  }

  void finish() {
    atlas.closed_arcs.assign(atlas.arcs.size(), 0);
    atlas.closed_vertices.assign(atlas.vertices.size(), 0);
    index_arcs(atlas);
  }

  Atlas atlas;

 private:
  VertexId vertex_for(VertexId old) {
    if (const auto same = after_.vertices.find(before_.name(old))) return *same;
    const auto [vertex, is_new] = vertices_.try_emplace(old, atlas.vertex_count());
    if (!is_new) return vertex->second;
    atlas.vertices.names.push_back(before_.name(old));
    if (!atlas.positions.empty()) {
      atlas.positions.push_back(before_.positions.empty() ? Position{} : before_.positions[old]);
    }
    return vertex->second;
  }

  const Atlas& before_;
  const Atlas& after_;
  std::map<LinkId, LinkId> links_;
  std::map<VertexId, VertexId> vertices_;
};

}  // namespace

std::vector<Failure> worst_failures(const Sweep& sweep, std::size_t count) {
  const auto rank = [](const Failure& failure) {
    return std::tuple(-failure.unrouted, -std::fmax(failure.max_utilization, 0.0),
                      failure.second != no_risk, failure.first, failure.second);
  };
  std::vector<Failure> worst(std::min(count, sweep.failures.size()));
  std::ranges::partial_sort_copy(sweep.failures, worst, {}, rank, rank);
  return worst;
}

PageSection draw(Context& context, const Atlas& atlas, std::span<const Demand> demands,
                 const Sweep& sweep) {
  constexpr std::size_t failures_drawn = 5;
  Overlay overlay{.measure = "load",
                  .layers = {{"Worst of all failures", {}}, {"Nothing failed", sweep.normal.arcs}}};
  for (const WorstLoad& worst : sweep.worst) {
    overlay.layers.front().loads.push_back({worst.load, worst.utilization});
  }
  for (const Failure& failure : worst_failures(sweep, failures_drawn)) {
    overlay.layers.push_back(under_failure(context, atlas, demands, sweep, failure));
  }
  return draw(atlas, overlay);
}

PageSection draw(const Atlas& before, const Atlas& after, const Comparison& change) {
  Union both(before, after);
  const std::vector<ArcLoad> idle(change.arcs.size(), {0, std::nan("")});
  LoadLayer now{"After", idle};
  LoadLayer was{"Before", idle};
  LoadLayer moved{.name = "Change", .loads = idle, .is_change = true};
  for (const auto [old_arc, new_arc] : change.arcs) {
    const ArcId arc = new_arc == no_arc ? both.adopt(old_arc) : new_arc;
    if (old_arc != no_arc) was.loads[arc] = change.before.arcs[old_arc];
    if (new_arc != no_arc) now.loads[arc] = change.after.arcs[new_arc];
    if (old_arc == no_arc || before.closed_arcs[old_arc] != 0) was.down.push_back(arc);
    if (new_arc == no_arc || after.closed_arcs[new_arc] != 0) now.down.push_back(arc);
    moved.loads[arc].load = now.loads[arc].load - was.loads[arc].load;
  }
  both.finish();
  return draw(both.atlas, {.measure = "load", .layers = {now, was, moved}});
}

}  // namespace hibana::graph
