#pragma once

// How operators move values between partitions. Compiled code works out what goes where, and
// `send` is all that depends on the type. A call that takes a `Peer` is collective.

#include <cstdint>
#include <iterator>
#include <limits>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "hibana/graph/shard.hpp"
#include "hibana/loop/peer.hpp"

namespace hibana::graph::operators {

inline constexpr std::uint32_t no_item = std::numeric_limits<std::uint32_t>::max();

/// For each partition, the positions of the items that it gets from this one.
using Picks = std::vector<Array<std::uint32_t>>;

struct Routing {
  Picks picks;
  /// For each place to be filled, a position in what `send` returns, or `no_item`.
  Array<std::uint32_t> order;
};

template <class T>
void move_onto(Array<T>& all, Array<T> more) {
  all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

template <class T>
Array<T> joined(std::vector<Array<T>> parts) {
  std::size_t size = 0;
  for (const Array<T>& part : parts) size += part.size();
  Array<T> all;
  all.reserve(size);
  for (Array<T>& part : parts) move_onto(all, std::move(part));
  return all;
}

/// An array for each partition, with room for a generous share of `items`.
template <class T>
std::vector<Array<T>> outboxes(const Peer& peer, std::size_t items) {
  std::vector<Array<T>> boxes(peer.count());
  for (Array<T>& box : boxes) box.reserve(2 * items / boxes.size());
  boxes[peer.index()].reserve(items);
  return boxes;
}

/// `item(i)` for each `i` of `positions`.
template <class T>
Array<T> gather(std::span<const std::uint32_t> positions, auto item) {
  Array<T> items(positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i) items[i] = item(positions[i]);
  return items;
}

/// Sends `item(i)` for each pick `i`. Returns what arrived, in the order of the senders.
template <class T>
Rounds<Array<T>> send(Peer& peer, const Picks& picks, auto item) {
  std::vector<Array<T>> outgoing;
  for (const auto& positions : picks) outgoing.push_back(gather<T>(positions, item));
  co_return joined(co_await peer.exchange(std::move(outgoing)));
}

/// `send`, and then the arrivals in their places, for a routing that uses each once.
template <class T>
Rounds<Array<T>> carry(Peer& peer, const Routing& routing, auto item) {
  if constexpr (std::is_empty_v<T>) {
    co_return Array<T>(routing.order.size());
  } else {
    Array<T> arrived = co_await send<T>(peer, routing.picks, item);
    co_return gather<T>(routing.order, [&](std::uint32_t i) -> T { return std::move(arrived[i]); });
  }
}

/// Where a vertex or a mirror is owned.
struct Home {
  Home(const Topology& topology, LocalId v)
      : partition(v < topology.owned ? topology.names.partition : topology.owner_of(v)),
        vertex(v < topology.owned ? v : topology.home_of(v)) {}

  std::size_t partition;
  LocalId vertex;
};

/// The vertices of this partition that each other one mirrors, in its order.
Rounds<Picks> mirrored(Peer& peer, const Topology& topology);

/// Gives each mirror the `VertexId` that its owner has.
Rounds<> identify_mirrors(Peer& peer, Topology& topology);

/// From the values of the owned vertices, those of the mirrors too.
template <class T>
Rounds<Array<T>> with_mirrors(Peer& peer, const Topology& topology, Array<T> values) {
  if constexpr (std::is_empty_v<T>) {
    values.resize(topology.size());
  } else {
    const Picks picks = co_await mirrored(peer, topology);
    auto copies = co_await send<T>(peer, picks, [&](LocalId v) -> T { return values[v]; });
    values.reserve(topology.size());
    move_onto(values, std::move(copies));
  }
  co_return std::move(values);
}

/// The other way: `add(owner's, mirror's)` for each mirror. Returns the owned vertices' values.
template <class T>
Rounds<Array<T>> add_mirrors(Peer& peer, const Topology& topology, Array<T> values, auto add) {
  const Picks picks = co_await mirrored(peer, topology);
  std::vector<Array<T>> outgoing;
  const auto first = std::make_move_iterator(values.begin());
  for (std::size_t p = 0; p < picks.size(); ++p)
    outgoing.emplace_back(first + topology.mirror_starts[p], first + topology.mirror_starts[p + 1]);
  values.resize(topology.owned);
  values.shrink_to_fit();
  auto inbox = co_await peer.exchange(std::move(outgoing));
  for (std::size_t p = 0; p < picks.size(); ++p) {
    for (std::size_t i = 0; i < picks[p].size(); ++i)
      add(values[picks[p][i]], std::move(inbox[p][i]));
  }
  co_return std::move(values);
}

/// Numbers the items of all partitions in order, given how many this one has. It has no names.
Rounds<IdDirectory> ranges_of(Peer& peer, std::uint64_t count);
/// The numbers below `count`, dealt out evenly.
IdDirectory even_ranges(const Peer& peer, std::uint32_t count);

/// Adds the ids of the directory's own range to `ids`.
void append_own_names(const IdDirectory& names, IdList& ids);

/// The ids of some vertices. Consecutive numbers need no list.
struct Names {
  std::optional<std::uint32_t> first_number;
  IdList list;

  [[nodiscard]] IdView at(std::size_t position, VertexId vertex) const {
    return first_number ? IdView::of_number(std::int64_t{*first_number} + vertex) : list[position];
  }
};

/// The ids of the local ids below `count`.
Rounds<Names> local_names(Peer& peer, const Topology& topology, LocalId count);

/// The vertices of one partition's slice of the shards of another count, which may be empty.
struct OldVertices {
  Array<VertexId> owned;
  Names names;
  GraphSummary summary;

  void add(const Topology& topology);
  /// Deals the ids out evenly, and tells every partition the summary.
  Rounds<IdDirectory> deal(Peer& peer);
};

}  // namespace hibana::graph::operators
