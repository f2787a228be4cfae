#include "traffic/matching.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "hibana/errors.hpp"
#include "hibana/io/text_source.hpp"
#include "traffic/dag.hpp"

namespace hibana::graph::traffic {
namespace {

/// A cost in a form that compares between atlases of different scales.
std::pair<Cost, std::int32_t> plain_cost(const Atlas& atlas, Cost cost) {
  if (cost == unreachable) return {unreachable, 0};
  const Decimal value = atlas.decimal(cost).trimmed();
  return {value.mantissa, value.scale};
}

/// Empty for a link that is only called by its position, which shifts when rows come and go.
std::string given_name(const Atlas& atlas, LinkId link) {
  return atlas.link_names.empty() ? "" : atlas.link_names[link].str();
}

/// Each name of `ours` must be one vertex of `theirs` or none.
void require_clear_names(const Atlas& ours, const Atlas& theirs) {
  const bool ids_are_foreign = theirs.vertices.named_by_label &&
                               (ours.vertices.named_by_label || ours.vertices.aliases.empty());
  for (VertexId vertex = 0; vertex < ours.vertex_count(); ++vertex) {
    const IdView name = ours.name(vertex);
    if (theirs.vertices.names.find_sorted(name)) continue;
    const std::size_t count = theirs.vertices.matches(name).size();
    if (count > 1 || (count == 1 && ids_are_foreign)) {
      throw InputError(
          "the vertex " + excerpt(name.str()) + " of " + ours.source +
          (count > 1 ? " has the label of several in " : " has the id of another in ") +
          theirs.source + "; give each vertex the same name in both");
    }
  }
}

/// What two arcs with the same ends must share in one round of matching.
struct Likeness {
  bool name;
  bool cost;
};

class ArcMatcher {
 public:
  ArcMatcher(const Atlas& before, const Atlas& after)
      : before_(before), after_(after), taken_(after.arcs.size()) {
    for (VertexId vertex = 0; vertex < before.vertex_count(); ++vertex) {
      vertices_.push_back(after.vertices.find(before.name(vertex)).value_or(no_vertex));
    }
    for (ArcId arc = 0; arc < before.arcs.size(); ++arc) pairs_.push_back({arc, no_arc});
  }

  /// Pairs off the free arcs that are alike, in file order.
  void match(Likeness likeness) {
    const auto key = [&](const Atlas& atlas, const AtlasArc& arc, VertexId from, VertexId to) {
      return std::tuple(from, to, likeness.name ? given_name(atlas, arc.link) : "",
                        plain_cost(atlas, likeness.cost ? arc.cost : 0));
    };
    std::multimap<decltype(key(after_, {}, 0, 0)), ArcId> free;
    for (ArcId id = 0; id < after_.arcs.size(); ++id) {
      const AtlasArc& arc = after_.arcs[id];
      if (!taken_[id]) free.emplace(key(after_, arc, arc.from, arc.to), id);
    }
    for (ArcPair& pair : pairs_) {
      if (pair.after != no_arc) continue;
      const AtlasArc& arc = before_.arcs[pair.before];
      const auto wanted = key(before_, arc, vertices_[arc.from], vertices_[arc.to]);
      const auto found = free.lower_bound(wanted);
      if (found == free.end() || found->first != wanted) continue;
      pair.after = found->second;
      taken_[pair.after] = true;
      free.erase(found);
    }
  }

  std::vector<ArcPair> finish() && {
    for (ArcId arc = 0; arc < after_.arcs.size(); ++arc) {
      if (!taken_[arc]) pairs_.push_back({no_arc, arc});
    }
    return std::move(pairs_);
  }

 private:
  const Atlas& before_;
  const Atlas& after_;
  std::vector<VertexId> vertices_;  // What `after_` calls each vertex of `before_`.
  std::vector<bool> taken_;
  std::vector<ArcPair> pairs_;
};

}  // namespace

std::vector<Demand> resolve(const Atlas& atlas, std::span<const NamedDemand> demands) {
  const auto find = [&](const Id& name) {
    return atlas.vertices.find(name.view()).value_or(no_vertex);
  };
  std::vector<Demand> resolved;
  for (const auto& [from, to, volume] : demands) resolved.push_back({find(from), find(to), volume});
  return resolved;
}

std::vector<ArcPair> match_arcs(const Atlas& before, const Atlas& after) {
  require_clear_names(before, after);
  require_clear_names(after, before);
  const bool named = !before.link_names.empty() && !after.link_names.empty();
  ArcMatcher matcher(before, after);
  matcher.match({.name = named, .cost = true});
  matcher.match({.name = named, .cost = false});
  return std::move(matcher).finish();
}

std::vector<std::size_t> rerouted_demands(const Study& before, const Study& after,
                                          std::span<const ArcPair> arcs, Part part) {
  std::vector<std::size_t> rerouted;
  std::vector<bool> same(before.atlas.vertex_count());  // Whether all its routes are as they were.
  DagBuilder old_builder(before);
  DagBuilder new_builder(after);
  for (std::size_t at = part.index; at < before.destinations.size(); at += part.count) {
    const Destination& destination = before.destinations[at];
    const VertexId new_destination = after.demands[destination.demands.front()].to;
    if (new_destination == no_vertex) continue;  // Their costs tell.
    const Dag& old_dag = old_builder.build(destination.vertex);
    const Dag& new_dag = new_builder.build(new_destination);

    for (const VertexId vertex : old_builder.nearest_first()) {
      const auto old_hops = old_dag.next(vertex);
      same[vertex] = std::ranges::all_of(old_hops, [&](const NextHop& hop) {
        const ArcId arc = arcs[hop.arc].after;
        if (arc == no_arc || !same[hop.vertex]) return false;
        const auto new_hops = new_dag.next(after.atlas.arcs[arc].from);
        return new_hops.size() == old_hops.size() &&
               std::ranges::binary_search(new_hops, arc, {}, &NextHop::arc);
      });
    }
    for (const std::size_t demand : destination.demands) {
      const VertexId from = before.demands[demand].from;
      if (old_dag.nodes[from].cost != unreachable && !same[from]) rerouted.push_back(demand);
    }
  }
  return rerouted;
}

std::vector<std::size_t> moved_demands(const Atlas& before, const Atlas& after,
                                       const Comparison& comparison,
                                       std::span<const std::size_t> rerouted) {
  std::vector<bool> is_rerouted(comparison.before.costs.size());
  for (const std::size_t demand : rerouted) is_rerouted[demand] = true;
  std::vector<std::size_t> moved;
  for (std::size_t demand = 0; demand < is_rerouted.size(); ++demand) {
    if (is_rerouted[demand] || plain_cost(before, comparison.before.costs[demand]) !=
                                   plain_cost(after, comparison.after.costs[demand])) {
      moved.push_back(demand);
    }
  }
  return moved;
}

}  // namespace hibana::graph::traffic
