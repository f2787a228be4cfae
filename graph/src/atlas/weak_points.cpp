// Hopcroft and Tarjan's depth-first search, on a stack of its own because roads make it very deep.

#include "hibana/graph/atlas/weak_points.hpp"

#include <algorithm>

namespace hibana::graph {
namespace {

struct Visit {
  VertexId vertex;
  LinkId cable;  // By which the search came.
  /// The earliest vertex that a link from this vertex's subtree leads back to.
  std::uint32_t low;
  std::size_t steps_taken = 0;
  /// The subtrees that only this vertex joins to the rest.
  std::uint32_t dependants = 0;
};

}  // namespace

WeakPoints find_weak_points(const Atlas& atlas) {
  WeakPoints found;
  std::vector<std::uint32_t> order(atlas.vertex_count(), 0);
  std::uint32_t visited = 0;
  std::vector<Visit> path;
  const auto enter = [&](VertexId vertex, LinkId cable) {
    path.push_back({vertex, cable, order[vertex] = ++visited});
  };
  const auto leave = [&] {
    const Visit done = path.back();
    path.pop_back();
    if (done.dependants > (path.empty() ? 1U : 0U)) found.cut_vertices.push_back(done.vertex);
    if (path.empty()) return;
    Visit& parent = path.back();
    parent.low = std::min(parent.low, done.low);
    if (done.low >= order[parent.vertex]) ++parent.dependants;
    if (done.low > order[parent.vertex]) found.bridges.push_back(done.cable);
  };
  for (VertexId root = 0; root < atlas.vertex_count(); ++root) {
    if (order[root] == 0) enter(root, no_link);
    while (!path.empty()) {
      Visit& visit = path.back();
      const auto out = atlas.out[visit.vertex];
      const auto in = atlas.in[visit.vertex];
      const std::size_t index = visit.steps_taken++;
      if (index == out.size() + in.size()) {
        leave();
        continue;
      }
      const Step& step = index < out.size() ? out[index] : in[index - out.size()];
      const LinkId cable = atlas.links[atlas.arcs[step.arc].link].cable;
      if (order[step.vertex] == 0) {
        enter(step.vertex, cable);
      } else if (cable != visit.cable) {
        visit.low = std::min(visit.low, order[step.vertex]);
      }
    }
  }
  std::ranges::sort(found.bridges);
  std::ranges::sort(found.cut_vertices);
  return found;
}

}  // namespace hibana::graph
