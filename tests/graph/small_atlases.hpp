#pragma once

// Seeded multigraphs that are small enough to list every route of.

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "hibana/graph/atlas/draft.hpp"
#include "hibana/graph/routes/alternatives.hpp"

namespace hibana::graph::small_atlases {

/// The vertices 0 to `vertices - 1`, with ties, zero costs, loops, parallel links and groups. The
/// seed decides whether it is undirected, has zones, a closure, or negative costs but no such
/// cycle.
inline Atlas random_atlas(unsigned seed, int vertices, int links) {
  std::mt19937 random(seed);
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  AtlasSpec spec{.direction = seed % 3 == 0 ? Direction::undirected : Direction::directed};
  std::vector<int> heights;
  for (int vertex = 0; vertex < vertices; ++vertex) {
    spec.vertices.emplace_back(vertex);
    if (seed % 5 == 0 && below(4) == 0) spec.zones.emplace_back(vertex);
    heights.push_back(seed % 3 == 1 ? below(9) : 0);
  }
  std::vector<LinkSpec> rows;
  for (int link = 0; link < (seed % 3 == 0 ? links * 2 / 3 : links); ++link) {
    const int from = below(vertices);
    const int to = below(vertices);
    std::string groups;
    while (below(3) == 0) groups += (groups.empty() ? "g" : "|g") + std::to_string(below(4));
    const int cost = below(seed % 2 == 0 ? 3 : 8) + heights[to] - heights[from];
    rows.push_back({from, to, {cost, 1}, "L" + std::to_string(link), 0, groups});
  }
  Atlas atlas = make_atlas(rows, spec);
  if (seed % 7 == 0) atlas.close(std::vector{std::string("L0"), std::to_string(below(vertices))});
  return atlas;
}

inline void extend(const Atlas& atlas, const AtlasRoute& route, VertexId end,
                   std::vector<AtlasRoute>& found) {
  const VertexId at = route.vertices.back();
  if (at == end) return found.push_back(route);
  if (atlas.zones[at] != 0 && !route.links.empty()) return;
  for (ArcId id = 0; id < atlas.arcs.size(); ++id) {
    const AtlasArc& arc = atlas.arcs[id];
    if (arc.from != at || atlas.closed_arcs[id] != 0) continue;
    if (std::ranges::contains(route.vertices, arc.to)) continue;
    AtlasRoute longer = route;
    longer.cost += arc.cost;
    longer.vertices.push_back(arc.to);
    longer.links.push_back(arc.link);
    extend(atlas, longer, end, found);
  }
}

/// Every loop-free route, by cost, hops, and links from the last one back.
inline std::vector<AtlasRoute> every_route(const Atlas& atlas, VertexId start, VertexId end) {
  std::vector<AtlasRoute> found;
  if (atlas.closed_vertices[start] == 0) extend(atlas, {.vertices = {start}}, end, found);
  std::ranges::sort(found, {}, [](const AtlasRoute& route) {
    return std::tuple(route.cost, route.links.size(),
                      std::vector(route.links.rbegin(), route.links.rend()));
  });
  return found;
}

/// A square of undirected links that each cost `cost`, numbered row by row.
inline std::vector<LinkSpec> grid(int side, std::int64_t cost) {
  std::vector<LinkSpec> rows;
  for (int vertex = 0; vertex < side * side; ++vertex) {
    if (vertex % side > 0) rows.push_back({vertex - 1, vertex, {cost}});
    if (vertex >= side) rows.push_back({vertex - side, vertex, {cost}});
  }
  return rows;
}

}  // namespace hibana::graph::small_atlases
