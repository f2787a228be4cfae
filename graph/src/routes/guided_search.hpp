#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "hibana/graph/atlas/dijkstra.hpp"
#include "hibana/graph/routes/alternatives.hpp"

namespace hibana::graph {

/// What routes are ranked by. Every cycle has a positive length, even one of zero costs.
struct Length {
  Cost cost = 0;
  std::int64_t hops = 0;

  auto operator<=>(const Length&) const = default;
  Length operator+(const Length& other) const { return {cost + other.cost, hops + other.hops}; }
  Length operator-(const Length& other) const { return {cost - other.cost, hops - other.hops}; }
};

inline constexpr Length endless{.cost = unreachable};

/// Arcs in the order in which they are travelled.
struct Trail {
  Cost cost = 0;
  std::vector<ArcId> arcs;

  [[nodiscard]] Length length() const { return {cost, std::ssize(arcs)}; }
};

[[nodiscard]] AtlasRoute to_route(const Atlas& atlas, VertexId start, const Trail& trail);

/// Whether `cheapest_route` would rather take `left`.
[[nodiscard]] bool is_preferred(const AtlasRoute& left, const AtlasRoute& right);

/// Many searches for one end, each with other arcs and vertices set aside. It is A*: the costs to
/// the end with nothing set aside guide each search, so that it visits little but its detour. They
/// also absorb negative costs.
class GuidedSearch {
 public:
  GuidedSearch(const Atlas& atlas, VertexId start, VertexId end);

  /// The best route from a vertex to the end. It gives up after visiting `effort` vertices.
  [[nodiscard]] std::optional<Trail> find(
      VertexId from, std::size_t effort = std::numeric_limits<std::size_t>::max());

  /// After a `find` that gave nothing: a cost that no route is under, or `unreachable`.
  [[nodiscard]] Cost floor() const { return floor_; }
  /// The length of the best route from a vertex to the end, with nothing set aside.
  [[nodiscard]] Length remaining(VertexId vertex) const {
    return {-potentials_[vertex], hops_[vertex]};
  }
  /// How many vertices all the searches have visited.
  [[nodiscard]] std::uint64_t visits() const { return visits_; }

  const Atlas& atlas;
  const VertexId start;
  const VertexId end;
  /// 1 for what searches avoid. At first that is the vertices that are on no route.
  std::vector<std::uint8_t> blocked_vertices;
  std::vector<std::uint8_t> blocked_arcs;

 private:
  Dijkstra dijkstra_;
  std::vector<Cost> potentials_;
  std::vector<std::uint32_t> hops_;
  Cost floor_ = unreachable;
  std::uint64_t visits_ = 0;
};

}  // namespace hibana::graph
