#pragma once

// Random studies, and their traffic by brute force: Bellman-Ford for each demand, and then a walk
// along every one of its routes.

#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "hibana/graph/atlas/load.hpp"

namespace hibana::testing {

struct RandomStudy {
  std::vector<graph::LinkSpec> links;
  graph::AtlasSpec spec;
  std::vector<graph::Demand> demands;

  [[nodiscard]] graph::Atlas atlas() const { return graph::make_atlas(links, spec); }
};

/// A multigraph with ties, loops, zones and groups; with zero costs for two seeds in three. Its
/// vertices are named by their `VertexId`s.
inline RandomStudy random_study(unsigned seed, unsigned most_vertices) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned bound) { return static_cast<unsigned>(random() % bound); };
  const unsigned vertices = 2 + below(most_vertices - 1);
  RandomStudy study;
  study.spec.direction = seed % 2 == 0 ? graph::Direction::directed : graph::Direction::undirected;
  for (unsigned vertex = 0; vertex < vertices; ++vertex) {
    study.spec.vertices.emplace_back(vertex);
    if (below(8) == 0) study.spec.zones.emplace_back(vertex);
  }
  const unsigned links = vertices + below((seed % 2 == 0 ? 3 : 2) * vertices);
  for (unsigned link = 0; link < links; ++link) {
    study.links.push_back({.from = below(vertices),
                           .to = below(vertices),
                           .cost = {below(3) + (seed % 3 == 0 ? 1 : 0), 1},
                           .name = "l" + std::to_string(link),
                           .capacity = 2.5 * below(4),
                           .groups = below(3) == 0 ? "g" + std::to_string(below(3)) : ""});
  }
  for (unsigned demand = 0; demand < 3 * vertices; ++demand) {
    study.demands.push_back({below(vertices), below(vertices), below(30) / 10.0});
  }
  return study;
}

struct Walk {
  graph::Cost cost = graph::unreachable;
  std::vector<double> fractions;  ///< Of the demand, on each arc.
};

inline Walk walk(const graph::Atlas& atlas, graph::VertexId from, graph::VertexId to) {
  using graph::ArcId;
  const auto is_open = [&](ArcId id) {
    const graph::VertexId head = atlas.arcs[id].to;
    return atlas.closed_arcs[id] == 0 && (head == to || atlas.zones[head] == 0);
  };
  std::vector<std::pair<graph::Cost, int>> best(atlas.vertex_count(), {graph::unreachable, 0});
  best[to] = {0, 0};
  for (graph::VertexId round = 0; round < atlas.vertex_count(); ++round) {
    for (ArcId id = 0; id < atlas.arcs.size(); ++id) {
      const graph::AtlasArc& arc = atlas.arcs[id];
      const auto [cost, hops] = best[arc.to];
      if (!is_open(id) || cost == graph::unreachable) continue;
      best[arc.from] = std::min(best[arc.from], {cost + arc.cost, hops + 1});
    }
  }

  Walk result{best[from].first, std::vector<double>(atlas.arcs.size())};
  const auto follow = [&](this const auto& self, graph::VertexId at, double fraction) -> void {
    std::vector<ArcId> ways;
    for (ArcId id = 0; id < atlas.arcs.size(); ++id) {
      const graph::AtlasArc& arc = atlas.arcs[id];
      const auto [cost, hops] = best[arc.to];
      if (arc.from != at || !is_open(id) || cost == graph::unreachable) continue;
      if (cost + arc.cost == best[at].first && (arc.cost > 0 || hops < best[at].second)) {
        ways.push_back(id);
      }
    }
    for (const ArcId id : ways) {
      result.fractions[id] += fraction / static_cast<double>(ways.size());
      self(atlas.arcs[id].to, fraction / static_cast<double>(ways.size()));
    }
  };
  follow(from, 1);
  return result;
}

}  // namespace hibana::testing
