#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "hibana/graph/atlas.hpp"

namespace hibana::graph {

struct SearchOptions {
  /// Follows arcs against their direction, which gives the costs *to* the sources.
  bool backward = false;
  /// Stops once this vertex is settled.
  VertexId target = no_vertex;
  /// Settles no vertex that costs more. It has no effect if there are potentials.
  Cost limit = unreachable;
  /// Each is empty, or has a 1 for each arc or vertex to avoid beyond those that the atlas closes.
  std::span<const std::uint8_t> blocked_arcs = {};
  std::span<const std::uint8_t> blocked_vertices = {};
  /// Empty, or for each vertex a value such that `cost + potentials[from] - potentials[to]` is
  /// negative on no arc. An atlas with negative costs needs them. Results are still true costs.
  std::span<const Cost> potentials = {};
  /// If given, it hears of each vertex that is settled, and stops the search by returning true.
  std::function<bool(VertexId)> enough = {};
};

/// Cheapest routes over an atlas, which must outlive it. Keep one for each thread and reuse it: a
/// search takes time for what it reaches, not for the whole atlas.
///
/// Of two routes the cheaper wins, then the one with fewer hops, then the one whose `via` is the
/// earlier link. No route passes through a zone, and a closed or blocked source reaches nothing.
class Dijkstra {
 public:
  explicit Dijkstra(const Atlas& atlas);

  void run(std::span<const VertexId> sources, const SearchOptions& options = {});
  void run(VertexId source, const SearchOptions& options = {}) { run({&source, 1}, options); }

  /// The vertices that the last search settled, each after the one it was reached from. Without
  /// potentials, they ascend by cost and then hops.
  [[nodiscard]] std::span<const VertexId> settled() const { return settled_; }
  /// `unreachable` unless the vertex is settled.
  [[nodiscard]] Cost cost(VertexId vertex) const { return labels_[vertex].cost; }
  [[nodiscard]] std::uint32_t hops(VertexId vertex) const { return labels_[vertex].hops; }
  /// The arc by which the search came to a vertex; `no_arc` for a source or an unsettled vertex.
  [[nodiscard]] ArcId via(VertexId vertex) const { return labels_[vertex].via; }
  /// The arcs of a settled vertex's route, in the order in which they are travelled.
  [[nodiscard]] std::vector<ArcId> route(VertexId vertex) const;

 private:
  struct Label {
    Cost cost = unreachable;
    std::uint32_t hops = 0;
    ArcId via = no_arc;
  };
  struct Entry {
    Cost key;
    std::uint32_t hops;
    VertexId vertex;
  };

  void reach(VertexId vertex, const Label& label, const SearchOptions& options);
  void sift_up(std::uint32_t place, const Entry& entry);
  VertexId pop();

  const Atlas* atlas_;
  bool backward_ = false;
  std::vector<Label> labels_;
  std::vector<VertexId> settled_;
  std::vector<Entry> heap_;            // With four children to a parent.
  std::vector<std::uint32_t> places_;  // Of the vertices that are in the heap.
};

}  // namespace hibana::graph
