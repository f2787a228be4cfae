#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/graph/atlas/vertex_names.hpp"
#include "hibana/graph/edge.hpp"
#include "hibana/io/decimal.hpp"

namespace hibana::graph {

/// A cost times 10^`Atlas::scale`. It may be zero or negative.
using Cost = std::int64_t;
/// The cost of no route. Never add to it.
inline constexpr Cost unreachable = std::numeric_limits<Cost>::max();
/// The absolute costs of all an atlas's links add up to less than this, so any sum or difference of
/// seven loop-free routes fits a `Cost`.
inline constexpr Cost cost_bound = Cost{1} << 60;

using ArcId = std::uint32_t;
inline constexpr ArcId no_arc = std::numeric_limits<ArcId>::max();

/// One direction of a link.
struct AtlasArc {
  VertexId from;
  VertexId to;
  LinkId link;
  /// The other direction of the same cable, or `no_arc`. It belongs to the same link if that is
  /// undirected, and else to the opposite row, whose cost and capacity may differ.
  ArcId opposite;
  Cost cost;
};

/// A row of the file.
struct Link {
  /// Its arc as written. An undirected link that is no loop also has the next one.
  ArcId arc;
  /// The earlier of this link and its opposite row. Links with the same `cable` fail together.
  LinkId cable;
  /// Of each direction. 0 if the file gives none.
  double capacity;
};

/// An arc as one of its ends sees it.
struct Step {
  VertexId vertex;  ///< The other end.
  ArcId arc;
  Cost cost;
};

/// The steps of each vertex, in the order of their arcs.
struct Adjacency {
  Array<std::uint32_t> starts;
  Array<Step> steps;

  [[nodiscard]] std::span<const Step> operator[](VertexId vertex) const {
    return {steps.data() + starts[vertex], steps.data() + starts[vertex + 1]};
  }
};

/// Links that share a risk, such as a duct.
struct RiskGroup {
  std::string name;
  /// Ascending, and with both rows of a cable if either names the group.
  std::vector<LinkId> links;
};

/// In degrees where the file gives a longitude and a latitude. NaN if it is unknown.
struct Position {
  double x = std::numeric_limits<double>::quiet_NaN();
  double y = std::numeric_limits<double>::quiet_NaN();
};

/// A whole network in one process, as a plain value that can be broadcast. `load_atlas` in
/// `atlas/load.hpp` reads one, and `make_atlas` in `atlas/draft.hpp` builds one from links.
struct Atlas {
  std::string source;  ///< What messages call it.
  VertexNames vertices;
  Array<Position> positions;  ///< For each vertex, or empty.
  /// For each vertex, 1 if routes may start or end there but not pass through.
  Array<std::uint8_t> zones;

  Array<Link> links;     ///< In file order.
  IdList link_names;     ///< For each link, or empty. See `link_name`.
  Array<AtlasArc> arcs;  ///< In the order of their links, so the earlier arc has the earlier link.
  std::vector<RiskGroup> groups;  ///< In natural order.
  std::int32_t scale = 0;
  std::string cost_name;  ///< The column or attribute that the costs came from, if any.
  bool has_negative_costs = false;

  /// The arcs that leave and enter each vertex. Closed arcs are left out.
  Adjacency out;
  Adjacency in;
  /// For each arc and each vertex, 1 if it is down. The arcs of a closed vertex are closed.
  Array<std::uint8_t> closed_arcs;
  Array<std::uint8_t> closed_vertices;

  [[nodiscard]] VertexId vertex_count() const { return static_cast<VertexId>(vertices.size()); }
  /// What output calls a vertex.
  [[nodiscard]] IdView name(VertexId vertex) const { return vertices.names[vertex]; }
  /// The vertex with this id or label. Throws an `InputError` that lists the candidates.
  [[nodiscard]] VertexId require(const Id& name) const { return vertices.require(name, source); }

  /// Whether the arc is one of the two of an undirected link.
  [[nodiscard]] bool is_two_way(const AtlasArc& arc) const {
    return arc.opposite != no_arc && arcs[arc.opposite].link == arc.link;
  }

  /// Its name, or else its position in the file from 1.
  [[nodiscard]] std::string link_name(LinkId link) const;
  /// The links that `link_name` calls this, ascending. Throws `InputError` if there are none.
  [[nodiscard]] std::vector<LinkId> require_links(std::string_view name) const;

  /// A cost in the file's unit. It must not be `unreachable`.
  [[nodiscard]] Decimal decimal(Cost cost) const { return {.mantissa = cost, .scale = scale}; }
  /// The greatest cost that is at most `limit`, and within ±4 × `cost_bound`.
  [[nodiscard]] Cost cost_at_most(const Decimal& limit) const;

  /// Takes down the links, vertices and groups with these names; a cable fails in both directions.
  /// A name that is unknown, or fits more than one kind, is an `InputError`. Write `link:3`,
  /// `vertex:3` or `group:3` to say which.
  void close(std::span<const std::string> names);
};

}  // namespace hibana::graph
