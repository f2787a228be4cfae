#pragma once

// The compiled half of the operators: all that depends on a graph's links and not on its values.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "hibana/graph/build/local_ids.hpp"
#include "hibana/graph/operators/routing.hpp"
#include "hibana/graph/views.hpp"
#include "hibana/ids/id_encoder.hpp"

namespace hibana::graph::operators {

using detail::EdgeEnds;

/// A shard with edge values of any type, which it hides. The shard must outlive it.
class Wiring {
 public:
  template <class E>
  explicit Wiring(const Shard<E>& shard)
      : topology(shard.topology),
        arcs_(reinterpret_cast<const std::byte*>(shard.arcs.data())),
        stride_(sizeof(Arc<E>)) {}

  [[nodiscard]] std::uint32_t edges() const { return topology.vertices.back().first_edge; }
  [[nodiscard]] LocalId to(std::uint32_t edge) const { return field(edge, offsetof(Bare, to)); }
  [[nodiscard]] LinkId link(std::uint32_t edge) const { return field(edge, offsetof(Bare, link)); }

  const Topology& topology;

 private:
  using Bare = Arc<None>;

  [[nodiscard]] std::uint32_t field(std::uint32_t edge, std::size_t offset) const {
    std::uint32_t value = 0;
    std::memcpy(&value, arcs_ + (edge * stride_) + offset, sizeof value);
    return value;
  }

  const std::byte* arcs_;
  std::size_t stride_;
};

inline bool has_cables(const Topology& topology) {
  return topology.summary.direction == Direction::undirected;
}

/// Whether an edge is the second direction of a cable.
inline bool runs_back(const Topology& topology, LocalId from, LocalId to) {
  return has_cables(topology) && topology.vertices[to].id < topology.vertices[from].id;
}

void for_each_edge(const Topology& topology, auto visit) {
  for (LocalId v = 0; v < topology.owned; ++v) {
    for (const std::uint32_t edge : topology.edges(v)) visit(v, edge);
  }
}

/// A 0 or a 1 for each vertex or edge.
using Flags = Array<std::uint8_t>;
/// A new shard, whose edge values say where to find the real ones.
using Rewired = Shard<std::uint32_t>;

/// The summary of a shard that has all else. It leaves `negative_values` false.
Rounds<GraphSummary> summary_of(Peer& peer, Wiring wiring, Direction direction);

Rounds<Array<std::uint64_t>> count_degrees(Peer& peer, Wiring wiring, Incidence incidence);

// Taking away

struct Kept {
  Flags vertices;  ///< The owned ones.
  Flags edges;
};

/// Drops what is not kept, and the edges of the vertices that are not. The rest stays where it is
/// and in its order. Each edge's value is its old position.
Rounds<Rewired> trim(Peer& peer, Wiring wiring, const Kept& kept);

/// Each edge that repeats the ends of an earlier link, after the first with those ends. They are in
/// link order.
Array<std::pair<std::uint32_t, std::uint32_t>> find_parallels(Wiring wiring);

// Putting in order

/// Fills `edges` with those of `v`, in link order.
void edges_by_link(Wiring wiring, LocalId v, std::vector<std::uint32_t>& edges);

/// The start of each edge.
Array<LocalId> edge_starts(const Topology& topology);

/// The owned vertices in the order of their ids.
Array<LocalId> owned_by_id(const Topology& topology);

struct Address {
  VertexId from;
  LocalId to;
};

/// Each sender's addresses ascend by `from`. Visits all in that order, a run of one's at a time.
void interleave(const std::vector<Array<Address>>& inbox,
                FunctionRef<void(std::size_t sender, std::size_t first, std::size_t end)> visit);

/// Turns every edge round. Vertices keep their owners and local ids. Each edge's value is a
/// position in what `send` returns for the picks, which are old edges.
Rounds<std::pair<Rewired, Picks>> transpose(Peer& peer, Wiring wiring);

/// The link ids up to the greatest, dealt out evenly.
Rounds<IdDirectory> link_ranges(Peer& peer, Wiring wiring);

/// This partition's range of the links, in order, between `VertexId`s. The picks are edges.
Rounds<std::pair<Array<EdgeEnds>, Routing>> order_links(Peer& peer, Wiring wiring);

/// The ids of each link's start and end in turn.
Rounds<Names> name_ends(Peer& peer, const IdDirectory& names, const Array<EdgeEnds>& links);

// Matching. The picks are rows, of which the last that fits is taken, and the order is by owned
// vertex or by edge.

/// The keys of rows that name links by their ends.
class EndKeys {
 public:
  void add(const Id& from, const Id& to);
  /// Each row's start and end in turn, as ranks or `unknown_rank`. It leaves no keys.
  Rounds<Array<VertexId>> take_ranks(Peer& peer, const IdDirectory& names);

 private:
  void encode_waiting();

  IdList waiting_;
  IdEncoder ids_;
  Array<std::uint32_t> codes_;
};

Rounds<Routing> match_vertices(Peer& peer, const Topology& topology, const IdList& ids);
Rounds<Routing> match_edges(Peer& peer, Wiring wiring, const Array<LinkId>& links);
Rounds<Routing> match_edges(Peer& peer, Wiring wiring, EndKeys& keys);

/// What another graph has too. `others` is this partition's slice of its shards.
Rounds<Kept> match_graph(Peer& peer, Wiring wiring, std::vector<Wiring> others, MatchBy match);

}  // namespace hibana::graph::operators
