// Joins. Rows are numbered over all partitions; each vertex or edge learns the number of its row,
// and then asks for it.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hibana/errors.hpp"
#include "hibana/graph/by_id.hpp"
#include "hibana/graph/operators/wiring.hpp"
#include "hibana/ids/numbering.hpp"
#include "hibana/serial/hash.hpp"
#include "operators/pair_join.hpp"

namespace hibana::graph::operators {
namespace {

/// Keys by the partition that is to answer, and where the answer to each will be among them all.
template <class Key>
struct Questions {
  std::vector<Array<Key>> keys;
  Numbers order;
};

/// A key with all bits set is not asked.
template <class Key>
Questions<Key> sort_questions(const Peer& peer, const Array<Key>& keys, auto owner) {
  constexpr Key none = std::numeric_limits<Key>::max();
  Questions<Key> questions{outboxes<Key>(peer, keys.size()), Numbers(keys.size())};
  for (const Key key : keys) {
    if (key != none) questions.keys[owner(key)].push_back(key);
  }
  std::vector<std::uint32_t> next{0};
  for (const auto& asked : questions.keys)
    next.push_back(next.back() + static_cast<std::uint32_t>(asked.size()));
  for (std::size_t i = 0; i < keys.size(); ++i)
    questions.order[i] = keys[i] == none ? no_item : next[owner(keys[i])]++;
  return questions;
}

/// The routing that brings the items with the `wanted` numbers.
Rounds<Routing> request(Peer& peer, const IdDirectory& ranges, Numbers wanted) {
  auto questions =
      sort_questions(peer, wanted, [&](std::uint32_t item) { return ranges.owner_of(item); });
  release(wanted);
  Routing routing{co_await peer.exchange(std::move(questions.keys)), std::move(questions.order)};
  const std::uint32_t first = ranges.first_rank();
  for (Numbers& picks : routing.picks) {
    for (std::uint32_t& pick : picks) pick -= first;
  }
  co_return std::move(routing);
}

/// The `wanted` entries of a table, of which this partition holds its range.
Rounds<Numbers> look_up(Peer& peer, const IdDirectory& ranges, const Numbers& table,
                        Numbers wanted) {
  const Routing routing = co_await request(peer, ranges, std::move(wanted));
  co_return co_await carry<std::uint32_t>(peer, routing, [&](std::uint32_t i) { return table[i]; });
}

/// For each number of this partition's range, the last row that has it as its key, or `no_item`.
Rounds<Numbers> last_rows(Peer& peer, const IdDirectory& ranges, const IdDirectory& rows,
                          const Numbers& keys) {
  Numbers known;
  known.reserve(keys.size());
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    if (keys[i] < ranges.total()) known.push_back(i);
  }
  co_return co_await send_to_names(
      peer, ranges, known.size(), [&](std::size_t i) { return keys[known[i]]; },
      [&, first = rows.first_rank()](std::size_t i) { return first + known[i]; }, no_item);
}

Rounds<Numbers> rows_by_rank(Peer& peer, const Topology& topology, const IdDirectory& rows,
                             const Numbers& ranks) {
  Numbers last = co_await last_rows(peer, topology.names, rows, ranks);
  co_return co_await in_local_order(peer, topology, std::move(last));
}

std::uint64_t unordered(std::uint64_t pair) { return std::min(pair, reverse_of(pair)); }

Pairs ends_of_edges(Wiring wiring, auto id) {
  Pairs ends(wiring.edges());
  for_each_edge(wiring.topology, [&](LocalId v, std::uint32_t edge) {
    ends[edge] = pair_of(id(v), id(wiring.to(edge)));
  });
  return ends;
}

Pairs ends_of_edges(Wiring wiring) {
  return ends_of_edges(wiring, [&](LocalId v) { return wiring.topology.vertices[v].id; });
}

Numbers links_of_edges(Wiring wiring) {
  Numbers links(wiring.edges());
  for (std::uint32_t edge = 0; edge < links.size(); ++edge) links[edge] = wiring.link(edge);
  return links;
}

/// Rows and edges meet on the partition that their ends hash to.
Rounds<Numbers> rows_by_ends(Peer& peer, Wiring wiring, const IdDirectory& rows, Pairs given) {
  const auto owner = [count = static_cast<std::uint64_t>(peer.count())](std::uint64_t pair) {
    return ((mix(pair) >> 32U) * count) >> 32U;
  };
  Pairs asked = ends_of_edges(wiring);
  if (has_cables(wiring.topology)) {
    for (Pairs* pairs : {&given, &asked}) std::ranges::transform(*pairs, pairs->begin(), unordered);
  }
  Picks picks = outboxes<std::uint32_t>(peer, given.size());
  for (std::uint32_t i = 0; i < given.size(); ++i) picks[owner(given[i])].push_back(i);
  given = co_await send<std::uint64_t>(peer, picks, [&](std::uint32_t i) { return given[i]; });
  const Numbers numbers = co_await send<std::uint32_t>(
      peer, picks, [first = rows.first_rank()](std::uint32_t i) { return first + i; });
  release(picks);

  auto questions = sort_questions(peer, asked, owner);
  release(asked);
  auto answers = last_numbers(given, numbers, co_await peer.exchange(std::move(questions.keys)));
  const Numbers found = joined(co_await peer.exchange(std::move(answers)));
  co_return gather<std::uint32_t>(questions.order, [&](std::uint32_t i) { return found[i]; });
}

Flags matched(const Numbers& rows) {
  Flags flags(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) flags[i] = rows[i] != no_item ? 1 : 0;
  return flags;
}

/// The ends of the other graph's edges, in terms of the `ranks` that its ids have in this one.
Rounds<Pairs> translate_edges(Peer& peer, const std::vector<Wiring>& others,
                              const IdDirectory& ranges, const Numbers& ranks) {
  Numbers vertices;
  for (const Wiring& other : others) {
    for (LocalId v = 0; v < other.topology.size(); ++v)
      vertices.push_back(other.topology.vertices[v].id);
  }
  vertices = co_await look_up(peer, ranges, ranks, std::move(vertices));
  Pairs ends;
  for (std::size_t first = 0; const Wiring& other : others) {
    move_onto(ends, ends_of_edges(other, [&](LocalId v) { return vertices[first + v]; }));
    first += other.topology.size();
  }
  co_return std::move(ends);
}

Rounds<Flags> shared_links(Peer& peer, Wiring wiring, const std::vector<Wiring>& others,
                           const Pairs& their_ends) {
  Numbers links;
  for (const Wiring& other : others) move_onto(links, links_of_edges(other));
  const Routing routing = co_await match_edges(peer, wiring, links);
  const Pairs theirs = co_await send<std::uint64_t>(peer, routing.picks,
                                                    [&](std::uint32_t i) { return their_ends[i]; });
  const Pairs own = ends_of_edges(wiring);
  for (std::uint32_t edge = 0; edge < own.size(); ++edge) {
    const std::uint32_t row = routing.order[edge];
    if (row == no_item || unordered(theirs[row]) == unordered(own[edge])) continue;
    throw InputError(
        fmt::format("mask: link {} joins other vertices in each graph, so the two do not come from "
                    "one graph; pass MatchBy::ends",
                    wiring.link(edge)));
  }
  co_return matched(routing.order);
}

}  // namespace

void EndKeys::add(const Id& from, const Id& to) {
  constexpr std::size_t most_waiting = 1024;
  waiting_.push_back(from.view());
  waiting_.push_back(to.view());
  if (waiting_.size() >= most_waiting) encode_waiting();
}

void EndKeys::encode_waiting() {
  const std::size_t first = codes_.size();
  codes_.resize(first + waiting_.size());
  IdEncoder::Batch batch(ids_);
  for (std::size_t i = 0; i < waiting_.size(); ++i) batch.intern(waiting_[i], codes_[first + i]);
  batch.finish();
  waiting_.entries.clear();
  waiting_.text.clear();
}

Rounds<Array<VertexId>> EndKeys::take_ranks(Peer& peer, const IdDirectory& names) {
  encode_waiting();
  const IdList ids = ids_.take_interned();
  const Numbers ranks = co_await ranks_of(peer, names, ids);
  for (std::uint32_t& code : codes_) code = ranks[code - IdEncoder::first_interned];
  co_return std::exchange(codes_, {});
}

Rounds<Routing> match_vertices(Peer& peer, const Topology& topology, const IdList& ids) {
  const IdDirectory rows = co_await ranges_of(peer, ids.size());
  const Numbers ranks = co_await ranks_of(peer, topology.names, ids);
  Numbers wanted = co_await rows_by_rank(peer, topology, rows, ranks);
  co_return co_await request(peer, rows, std::move(wanted));
}

Rounds<Routing> match_edges(Peer& peer, Wiring wiring, const Array<LinkId>& links) {
  const IdDirectory rows = co_await ranges_of(peer, links.size());
  const IdDirectory ranges = co_await link_ranges(peer, wiring);
  const Numbers last = co_await last_rows(peer, ranges, rows, links);
  Numbers wanted = co_await look_up(peer, ranges, last, links_of_edges(wiring));
  co_return co_await request(peer, rows, std::move(wanted));
}

Rounds<Routing> match_edges(Peer& peer, Wiring wiring, EndKeys& keys) {
  Numbers ends = co_await keys.take_ranks(peer, wiring.topology.names);
  Pairs given(ends.size() / 2);
  for (std::size_t i = 0; i < given.size(); ++i) given[i] = pair_of(ends[2 * i], ends[(2 * i) + 1]);
  release(ends);
  const IdDirectory rows = co_await ranges_of(peer, given.size());
  Numbers wanted = co_await rows_by_ends(peer, wiring, rows, std::move(given));
  co_return co_await request(peer, rows, std::move(wanted));
}

Rounds<Kept> match_graph(Peer& peer, Wiring wiring, std::vector<Wiring> others, MatchBy match) {
  IdList ids;
  for (const Wiring& other : others) append_own_names(other.topology.names, ids);
  const IdDirectory ranges = co_await ranges_of(peer, ids.size());
  const Numbers ranks = co_await ranks_of(peer, wiring.topology.names, ids);
  Kept kept;
  kept.vertices = matched(co_await rows_by_rank(peer, wiring.topology, ranges, ranks));
  Pairs ends = co_await translate_edges(peer, others, ranges, ranks);
  if (match == MatchBy::link) {
    kept.edges = co_await shared_links(peer, wiring, others, ends);
  } else {
    const IdDirectory rows = co_await ranges_of(peer, ends.size());
    kept.edges = matched(co_await rows_by_ends(peer, wiring, rows, std::move(ends)));
  }
  co_return std::move(kept);
}

}  // namespace hibana::graph::operators
