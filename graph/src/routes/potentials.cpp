// Bellman-Ford from zero at every vertex, with Tarjan's subtree disassembly: when a vertex falls,
// those below it in the tree wait until the fall comes down to them. That spares passing on stale
// values, and shows a negative cycle the moment that it closes. Every value is the cost of a
// loop-free route, so none overflows.

#include "routes/potentials.hpp"

#include <algorithm>
#include <deque>
#include <string>
#include <utility>

#include "hibana/errors.hpp"

namespace hibana::graph {
namespace {

std::vector<std::uint8_t> find_outside(const Atlas& atlas, std::span<const VertexId> origins,
                                       const Adjacency& adjacency) {
  std::vector<std::uint8_t> outside(atlas.vertex_count(), 1);
  std::vector<VertexId> waiting(origins.begin(), origins.end());
  while (!waiting.empty()) {
    const VertexId vertex = waiting.back();
    waiting.pop_back();
    if (std::exchange(outside[vertex], 0) == 0) continue;
    for (const Step& step : adjacency[vertex]) waiting.push_back(step.vertex);
  }
  return outside;
}

/// A forest as a ring in preorder, so that a subtree is the run of deeper vertices after its root.
class Forest {
 public:
  /// The last node stands above all the roots.
  explicit Forest(VertexId vertices) : nodes_(std::size_t{vertices} + 1) {
    nodes_.back() = {.before = vertices, .after = vertices};
  }

  [[nodiscard]] bool holds(VertexId vertex) const { return nodes_[vertex].depth > 0; }

  void attach(VertexId vertex, VertexId parent) {
    const VertexId after = std::exchange(nodes_[parent].after, vertex);
    nodes_[after].before = vertex;
    nodes_[vertex] = {.before = parent, .after = after, .depth = nodes_[parent].depth + 1};
  }

  /// Takes out a vertex and all that are below it.
  void remove(VertexId vertex) {
    if (!holds(vertex)) return;
    const Node root = nodes_[vertex];
    nodes_[vertex].depth = 0;
    VertexId at = root.after;
    for (; nodes_[at].depth > root.depth; at = nodes_[at].after) nodes_[at].depth = 0;
    nodes_[root.before].after = at;
    nodes_[at].before = root.before;
  }

 private:
  struct Node {
    VertexId before = no_vertex;
    VertexId after = no_vertex;
    std::uint32_t depth = 0;
  };
  std::vector<Node> nodes_;
};

[[noreturn]] void refuse_cycle(const Atlas& atlas, const std::vector<ArcId>& via, ArcId closing) {
  constexpr std::size_t most_shown = 40;
  std::vector<AtlasArc> cycle{atlas.arcs[closing]};
  while (cycle.back().from != cycle.front().to) cycle.push_back(atlas.arcs[via[cycle.back().from]]);
  std::ranges::reverse(cycle);
  std::ranges::rotate(cycle, std::ranges::min_element(cycle, {}, &AtlasArc::from));

  Cost cost = 0;
  for (const AtlasArc& arc : cycle) cost += arc.cost;
  std::string path;
  std::string links;
  for (const AtlasArc& arc : std::span(cycle).first(std::min(cycle.size(), most_shown))) {
    path += atlas.name(arc.from).str() + " > ";
    links += (links.empty() ? "" : " > ") + atlas.link_name(arc.link);
  }
  if (cycle.size() > most_shown) {
    path += "... > ";
    links += " and " + std::to_string(cycle.size() - most_shown) + " more";
  }
  const bool one_cable = cycle.size() == 2 && cycle[0].link == cycle[1].link;
  throw InputError(atlas.source + ": the negative cycle " + path + atlas.name(cycle[0].from).str() +
                   " (links " + links + ") costs " + atlas.decimal(cost).str() +
                   ", so no route is the cheapest; " +
                   (one_cable ? "a link with a negative cost must be directed"
                              : "correct a cost, or close a link with --without"));
}

}  // namespace

Potentials find_potentials(const Atlas& atlas, std::span<const VertexId> origins, bool backward) {
  if (!atlas.has_negative_costs) return {};
  const VertexId count = atlas.vertex_count();
  Potentials found{.values = std::vector<Cost>(count),
                   .outside = find_outside(atlas, origins, backward ? atlas.in : atlas.out)};
  Forest forest(count);
  std::vector<ArcId> via(count, no_arc);
  std::vector<std::uint8_t> queued(count);
  std::deque<VertexId> queue;
  const auto enter = [&](VertexId vertex, VertexId parent) {
    forest.attach(vertex, parent);
    if (std::exchange(queued[vertex], 1) == 0) queue.push_back(vertex);
  };
  for (VertexId vertex = 0; vertex < count; ++vertex) {
    if (found.outside[vertex] == 0) enter(vertex, count);
  }
  for (; !queue.empty(); queue.pop_front()) {
    const VertexId vertex = queue.front();
    queued[vertex] = 0;
    if (!forest.holds(vertex)) continue;
    for (const Step& step : atlas.out[vertex]) {
      const Cost value = found.values[vertex] + step.cost;
      if (found.outside[step.vertex] != 0 || value >= found.values[step.vertex]) continue;
      forest.remove(step.vertex);
      if (!forest.holds(vertex)) refuse_cycle(atlas, via, step.arc);
      found.values[step.vertex] = value;
      via[step.vertex] = step.arc;
      enter(step.vertex, vertex);
    }
  }
  return found;
}

}  // namespace hibana::graph
