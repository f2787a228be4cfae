#include "hibana/graph/operators/routing.hpp"

#include <fmt/format.h>

#include <numeric>

#include "hibana/errors.hpp"
#include "hibana/ids/numbering.hpp"
#include "operators/ownership.hpp"

namespace hibana::graph::operators {

Rounds<Picks> mirrored(Peer& peer, const Topology& topology) {
  Picks homes;
  const auto first = topology.mirror_homes.begin();
  for (const auto [start, end] : topology.mirror_starts | std::views::pairwise)
    homes.emplace_back(first + (start - topology.owned), first + (end - topology.owned));
  return peer.exchange(std::move(homes));
}

Rounds<> identify_mirrors(Peer& peer, Topology& topology) {
  const Picks picks = co_await mirrored(peer, topology);
  const auto ids =
      co_await send<VertexId>(peer, picks, [&](LocalId v) { return topology.vertices[v].id; });
  for (std::size_t i = 0; i < ids.size(); ++i) topology.vertices[topology.owned + i].id = ids[i];
}

Rounds<IdDirectory> ranges_of(Peer& peer, std::uint64_t count) {
  IdDirectory ranges{.starts = {0}, .partition = static_cast<std::uint32_t>(peer.index())};
  std::uint64_t total = 0;
  for (const auto& theirs : co_await peer.all_gather(count))
    ranges.starts.push_back(static_cast<std::uint32_t>(total += *theirs));
  if (total >= no_item) {
    throw InputError(
        fmt::format("{} rows is past the limit of {} for a join with a graph", total, no_item - 1));
  }
  co_return std::move(ranges);
}

IdDirectory even_ranges(const Peer& peer, std::uint32_t count) {
  IdDirectory ranges{.starts = {}, .partition = static_cast<std::uint32_t>(peer.index())};
  for (int p = 0; p <= peer.count(); ++p)
    ranges.starts.push_back(static_cast<std::uint32_t>(std::int64_t{count} * p / peer.count()));
  return ranges;
}

void append_own_names(const IdDirectory& names, IdList& ids) {
  for (VertexId id = names.first_rank(); id < names.end_rank(); ++id) ids.push_back(names.name(id));
}

Rounds<Names> local_names(Peer& peer, const Topology& topology, LocalId count) {
  Names names{.first_number = topology.names.first_number};
  if (names.first_number) co_return std::move(names);
  Array<VertexId> vertices(count);
  for (LocalId v = 0; v < count; ++v) vertices[v] = topology.vertices[v].id;
  names.list = co_await names_of(peer, topology.names, vertices);
  co_return std::move(names);
}

/// Only shards that come from files can disagree.
static void require_fit(bool fits) {
  if (!fits) throw InputError("a saved graph is damaged: its parts do not fit; save it again");
}

void OldVertices::add(const Topology& topology) {
  require_fit(owned.empty() || summary.vertices == topology.summary.vertices);
  for (LocalId v = 0; v < topology.owned; ++v) owned.push_back(topology.vertices[v].id);
  summary = topology.summary;
  names.first_number = topology.names.first_number;
  if (!names.first_number) append_own_names(topology.names, names.list);
}

Rounds<IdDirectory> OldVertices::deal(Peer& peer) {
  // The last partition's slice is never empty.
  const auto known = co_await peer.all_gather(std::pair(summary, names.first_number));
  require_fit(owned.empty() || summary.vertices == known.back()->first.vertices);
  summary = known.back()->first;
  require_fit(co_await own_each_id_once(peer, owned, summary.vertices));
  IdDirectory dealt = even_ranges(peer, static_cast<VertexId>(summary.vertices));
  dealt.first_number = known.back()->second;
  if (dealt.first_number) co_return std::move(dealt);

  IdDirectory held = co_await ranges_of(peer, names.list.size());
  require_fit(held.total() == summary.vertices);
  held.names = std::move(names.list);
  Array<VertexId> wanted(dealt.own_count());
  std::ranges::iota(wanted, dealt.first_rank());
  dealt.names = co_await names_of(peer, held, wanted);
  co_return std::move(dealt);
}

}  // namespace hibana::graph::operators
