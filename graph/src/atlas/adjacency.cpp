#include "atlas/adjacency.hpp"

#include <numeric>

namespace hibana::graph {
namespace {

Adjacency group_by(const Atlas& atlas, VertexId AtlasArc::* own, VertexId AtlasArc::* other) {
  Adjacency adjacency;
  auto& starts = adjacency.starts;
  starts.assign(atlas.vertices.size() + 1, 0);
  for (ArcId id = 0; id < atlas.arcs.size(); ++id) {
    if (atlas.closed_arcs[id] == 0) ++starts[atlas.arcs[id].*own];
  }
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  adjacency.steps.resize(starts.back());
  // Filling from the back turns each vertex's end into its start.
  for (auto id = static_cast<ArcId>(atlas.arcs.size()); id-- > 0;) {
    const AtlasArc& arc = atlas.arcs[id];
    if (atlas.closed_arcs[id] == 0)
      adjacency.steps[--starts[arc.*own]] = {arc.*other, id, arc.cost};
  }
  return adjacency;
}

}  // namespace

void index_arcs(Atlas& atlas) {
  atlas.out = group_by(atlas, &AtlasArc::from, &AtlasArc::to);
  atlas.in = group_by(atlas, &AtlasArc::to, &AtlasArc::from);
}

}  // namespace hibana::graph
