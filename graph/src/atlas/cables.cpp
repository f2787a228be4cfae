#include "atlas/cables.hpp"

#include <algorithm>
#include <compare>
#include <vector>

namespace hibana::graph {
namespace {

/// Ties the arcs that `order` ranks equal, from two lists that it sorts. Tied arcs are passed over.
void tie_equals(Atlas& atlas, std::span<const Step> there, std::span<const Step> back, auto order) {
  while (!there.empty() && !back.empty()) {
    AtlasArc& one = atlas.arcs[there[0].arc];
    AtlasArc& other = atlas.arcs[back[0].arc];
    const std::strong_ordering rank = one.opposite != no_arc     ? std::strong_ordering::less
                                      : other.opposite != no_arc ? std::strong_ordering::greater
                                                                 : order(there[0], back[0]);
    if (std::is_eq(rank)) {
      one.opposite = back[0].arc;
      other.opposite = there[0].arc;
      atlas.links[one.link].cable = atlas.links[other.link].cable = std::min(one.link, other.link);
    }
    if (std::is_lteq(rank)) there = there.subspan(1);
    if (std::is_gteq(rank)) back = back.subspan(1);
  }
}

void tie_by(Atlas& atlas, auto takes_part, auto order) {
  std::vector<Step> there;
  std::vector<Step> back;
  const auto collect = [&](VertexId vertex, const Adjacency& adjacency, std::vector<Step>& steps) {
    steps.clear();
    for (const Step& step : adjacency[vertex]) {
      if (step.vertex > vertex && takes_part(step)) steps.push_back(step);
    }
    std::ranges::sort(steps, [&](const Step& left, const Step& right) {
      const auto rank = order(left, right);
      return std::is_eq(rank) ? left.arc < right.arc : std::is_lt(rank);
    });
  };
  for (VertexId vertex = 0; vertex < atlas.vertex_count(); ++vertex) {
    collect(vertex, atlas.out, there);
    collect(vertex, atlas.in, back);
    tie_equals(atlas, there, back, order);
  }
}

}  // namespace

void tie_cables(Atlas& atlas) {
  const IdList& names = atlas.link_names;
  if (!names.empty()) {
    tie_by(
        atlas, [&, blank = IdView("")](const Step& step) { return names[step.arc] != blank; },
        [&](const Step& left, const Step& right) {
          return left.vertex != right.vertex ? left.vertex <=> right.vertex
                                             : names[left.arc] <=> names[right.arc];
        });
  }
  tie_by(
      atlas, [](const Step&) { return true; },
      [](const Step& left, const Step& right) { return left.vertex <=> right.vertex; });
}

}  // namespace hibana::graph
