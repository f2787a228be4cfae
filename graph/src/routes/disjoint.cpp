// Suurballe's method. The cheapest pair is a flow of two units: the best route, and then the best
// route in what is left, which may undo arcs of the first by following them backwards for a refund.
// Lengths count hops too, so the flow holds no cycle and uses no cable both ways.

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include "hibana/errors.hpp"
#include "routes/pairs.hpp"

namespace hibana::graph {
namespace {

/// The search for the second unit. It cannot be a `Dijkstra`, since a refund takes back a hop.
class SecondRoute {
 public:
  SecondRoute(const GuidedSearch& search, const Trail& first, bool apart)
      : search_(search),
        apart_(apart),
        entering_(search.atlas.vertex_count(), no_arc),
        labels_(2 * entering_.size()) {
    for (const ArcId arc : first.arcs) entering_[search.atlas.arcs[arc].to] = arc;
  }

  /// The arcs that it adds or undoes. There are none if no second route exists.
  std::vector<ArcId> find() {
    reach(free_at(search_.start), {.length = {}});
    while (!queue_.empty()) {
      const auto [key, state] = queue_.top();
      queue_.pop();
      if (state == free_at(search_.end)) break;
      if (key == key_of(state)) expand(state);
    }
    std::vector<ArcId> arcs;
    for (State at = free_at(search_.end); labels_[at].via != no_arc; at = labels_[at].previous) {
      arcs.push_back(labels_[at].via);
    }
    return arcs;
  }

 private:
  /// A vertex, and whether the search has just run into the first route there and must turn back
  /// along it. That stands for splitting each vertex into an entrance and an exit.
  using State = std::size_t;
  static State free_at(VertexId vertex) { return 2 * State{vertex}; }
  static State turning_at(VertexId vertex) { return free_at(vertex) + 1; }

  struct Label {
    Length length = endless;
    ArcId via = no_arc;
    State previous = 0;
  };

  [[nodiscard]] Length key_of(State state) const {
    return labels_[state].length + search_.remaining(static_cast<VertexId>(state / 2));
  }

  void reach(State state, const Label& label) {
    if (label.length >= labels_[state].length) return;
    labels_[state] = label;
    queue_.emplace(key_of(state), state);
  }

  void expand(State state) {
    const auto vertex = static_cast<VertexId>(state / 2);
    const Length length = labels_[state].length;
    ArcId way_back = no_arc;
    if (entering_[vertex] != no_arc) {
      const AtlasArc& undone = search_.atlas.arcs[entering_[vertex]];
      reach(free_at(undone.from), {length - Length{undone.cost, 1}, entering_[vertex], state});
      way_back = undone.opposite;
    }
    if (state == turning_at(vertex)) return;
    for (const Step& step : search_.atlas.out[vertex]) {
      const bool used = step.arc == entering_[step.vertex] || step.arc == way_back;
      if (used || search_.blocked_vertices[step.vertex] != 0) continue;
      const bool meets = apart_ && entering_[step.vertex] != no_arc && step.vertex != search_.end;
      reach(meets ? turning_at(step.vertex) : free_at(step.vertex),
            {length + Length{step.cost, 1}, step.arc, state});
    }
  }

  using Entry = std::pair<Length, State>;

  const GuidedSearch& search_;
  bool apart_;
  std::vector<ArcId> entering_;  // For each vertex, the first route's arc into it.
  std::vector<Label> labels_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

}  // namespace

std::optional<TrailPair> cheapest_pair(GuidedSearch& search, bool apart) {
  const auto first = search.find(search.start);
  if (!first) return std::nullopt;
  const auto changes = SecondRoute(search, *first, apart).find();
  if (changes.empty()) return std::nullopt;

  // Where the flow's routes meet, they could trade halves. The best route in it comes out first.
  std::ranges::fill(search.blocked_arcs, 1);
  for (const ArcId arc : first->arcs) search.blocked_arcs[arc] = 0;
  for (const ArcId arc : changes) search.blocked_arcs[arc] ^= 1U;
  TrailPair pair;
  for (Trail& trail : pair) {
    trail = search.find(search.start).value();
    for (const ArcId arc : trail.arcs) search.blocked_arcs[arc] = 1;
  }
  std::ranges::fill(search.blocked_arcs, 0);
  return pair;
}

std::optional<std::array<AtlasRoute, 2>> disjoint_routes(const Atlas& atlas, VertexId start,
                                                         VertexId end, const PairOptions& options) {
  if (start == end) {
    throw InputError(atlas.source + ": disjoint routes need two different ends, and both are " +
                     atlas.name(start).str());
  }
  GuidedSearch search(atlas, start, end);
  const auto pair = options.disjoint == Disjoint::group
                        ? cheapest_diverse_pair(search, options.budget)
                        : cheapest_pair(search, options.disjoint == Disjoint::node);
  if (!pair) return std::nullopt;
  std::array routes{to_route(atlas, start, (*pair)[0]), to_route(atlas, start, (*pair)[1])};
  std::ranges::sort(routes, is_preferred);
  return routes;
}

}  // namespace hibana::graph
