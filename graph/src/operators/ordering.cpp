// Bringing edges into the order of their ends or of their links.

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <numeric>
#include <queue>

#include "hibana/graph/build/assemble.hpp"
#include "hibana/graph/operators/wiring.hpp"
#include "hibana/ids/numbering.hpp"

namespace hibana::graph::operators {
namespace {

/// How many items ahead a loop asks for the memory that it will write.
constexpr std::size_t lead = 24;

void sort_by_link(std::span<Arc<std::uint32_t>> arcs) {
  const auto key = [](const Arc<std::uint32_t>& arc) {
    return std::uint64_t{arc.link} << 32U | arc.value;
  };
  boost::sort::pdqsort_branchless(arcs.begin(), arcs.end(),
                                  [&](const auto& a, const auto& b) { return key(a) < key(b); });
}

/// Makes a mirror of each sender's vertex that a letter's `to` names, and points the letter at it.
/// Each sender's are in ascending order.
void mirror_senders(std::vector<Array<EdgeEnds>>& inbox, Topology& topology) {
  LocalId next = topology.owned;
  for (std::size_t sender = 0; sender < inbox.size(); ++sender) {
    topology.mirror_starts.push_back(next);
    if (sender == topology.names.partition) continue;
    LocalId last = no_item;
    for (EdgeEnds& letter : inbox[sender]) {
      if (std::exchange(last, letter.to) != letter.to) {
        topology.mirror_homes.push_back(letter.to);
        ++next;
      }
      letter.to = next - 1;
    }
  }
  topology.mirror_starts.push_back(next);
}

/// Letters in the order of their `from`, then their link. Each arc's value is its letter's place
/// among the arrivals.
struct SortedLetters {
  Array<std::uint32_t> starts;  ///< By vertex, with one more to end the last's.
  Array<Arc<std::uint32_t>> arcs;
};

SortedLetters sort_letters(Peer& peer, LocalId owned, std::vector<Array<EdgeEnds>> inbox) {
  std::size_t count = 0;
  for (const auto& letters : inbox) count += letters.size();
  detail::require_memory(peer, count, owned, sizeof(std::uint32_t));
  SortedLetters sorted{Array<std::uint32_t>(owned + 1, 0), Array<Arc<std::uint32_t>>(count)};
  // A vertex's entry becomes its end as it is counted up, and its start as it is counted down.
  auto& starts = sorted.starts;
  for (const EdgeEnds& letter : inbox | std::views::join) ++starts[letter.from];
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  auto arrival = static_cast<std::uint32_t>(count);
  for (auto& letters : inbox | std::views::reverse) {
    for (std::size_t i = letters.size(); i-- > 0;) {
      if (i >= 2 * lead) {
        __builtin_prefetch(&starts[letters[i - (2 * lead)].from], 1);
        __builtin_prefetch(&sorted.arcs[starts[letters[i - lead].from] - 1], 1);
      }
      sorted.arcs[--starts[letters[i].from]] = {letters[i].to, letters[i].link, --arrival};
    }
    release(letters);
  }
  for (LocalId v = 0; v < owned; ++v)
    sort_by_link(std::span(sorted.arcs).subspan(starts[v], starts[v + 1] - starts[v]));
  return sorted;
}

}  // namespace

void edges_by_link(Wiring wiring, LocalId v, std::vector<std::uint32_t>& edges) {
  edges.resize(wiring.topology.degree(v));
  std::ranges::iota(edges, wiring.topology.vertices[v].first_edge);
  const auto link = [&](std::uint32_t edge) { return wiring.link(edge); };
  if (!std::ranges::is_sorted(edges, {}, link)) std::ranges::sort(edges, {}, link);
}

Array<LocalId> edge_starts(const Topology& topology) {
  Array<LocalId> starts(topology.vertices.back().first_edge);
  for_each_edge(topology, [&](LocalId v, std::uint32_t edge) { starts[edge] = v; });
  return starts;
}

Array<LocalId> owned_by_id(const Topology& topology) {
  Array<std::uint64_t> pairs(topology.owned);
  for (LocalId v = 0; v < topology.owned; ++v)
    pairs[v] = std::uint64_t{topology.vertices[v].id} << 32U | v;
  boost::sort::spreadsort::integer_sort(pairs.begin(), pairs.end());
  return {pairs.begin(), pairs.end()};  // The low halves.
}

void interleave(const std::vector<Array<Address>>& inbox,
                FunctionRef<void(std::size_t, std::size_t, std::size_t)> visit) {
  using Head = std::pair<VertexId, std::size_t>;  // A sender's next `from`, and the sender.
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  std::vector<std::size_t> next(inbox.size());
  const auto queue = [&](std::size_t sender) {
    if (next[sender] < inbox[sender].size())
      heads.emplace(inbox[sender][next[sender]].from, sender);
  };
  for (std::size_t sender = 0; sender < inbox.size(); ++sender) queue(sender);
  while (!heads.empty()) {
    const std::size_t sender = heads.top().second;
    heads.pop();
    const VertexId bound = heads.empty() ? no_vertex : heads.top().first;
    const std::size_t first = next[sender];
    while (next[sender] < inbox[sender].size() && inbox[sender][next[sender]].from < bound)
      ++next[sender];
    visit(sender, first, next[sender]);
    queue(sender);
  }
}

Rounds<std::pair<Rewired, Picks>> transpose(Peer& peer, Wiring wiring) {
  const Topology& old = wiring.topology;
  auto letters = outboxes<EdgeEnds>(peer, wiring.edges());
  Picks picks = outboxes<std::uint32_t>(peer, wiring.edges());
  for_each_edge(old, [&](LocalId v, std::uint32_t edge) {
    const Home home(old, wiring.to(edge));
    letters[home.partition].push_back({home.vertex, v, wiring.link(edge)});
    picks[home.partition].push_back(edge);
  });
  letters = co_await peer.exchange(std::move(letters));

  Rewired shard{.topology = {.owned = old.owned, .names = old.names}};
  Topology& topology = shard.topology;
  mirror_senders(letters, topology);
  SortedLetters sorted = sort_letters(peer, old.owned, std::move(letters));
  shard.arcs = std::move(sorted.arcs);
  topology.vertices.assign(topology.size() + 1, {sorted.starts.back(), no_vertex});
  for (LocalId v = 0; v < old.owned; ++v)
    topology.vertices[v] = {sorted.starts[v], old.vertices[v].id};
  co_await identify_mirrors(peer, topology);
  topology.summary = co_await summary_of(peer, Wiring(shard), Direction::directed);
  co_return std::pair(std::move(shard), std::move(picks));
}

Rounds<IdDirectory> link_ranges(Peer& peer, Wiring wiring) {
  LinkId end = 0;
  for (std::uint32_t edge = 0, edges = wiring.edges(); edge < edges; ++edge)
    end = std::max(end, wiring.link(edge) + 1);
  for (const auto& theirs : co_await peer.all_gather(end)) end = std::max(end, *theirs);
  // Callers make a table of their range, which gaps between the ids can make far larger than a
  // shard.
  peer.require_memory(sizeof(LinkId) * (end / peer.count()), "a table of the links");
  co_return even_ranges(peer, end);
}

Rounds<std::pair<Array<EdgeEnds>, Routing>> order_links(Peer& peer, Wiring wiring) {
  const Topology& topology = wiring.topology;
  const IdDirectory ranges = co_await link_ranges(peer, wiring);
  auto letters = outboxes<EdgeEnds>(peer, wiring.edges());
  Routing routing{.picks = outboxes<std::uint32_t>(peer, wiring.edges())};
  for_each_edge(topology, [&](LocalId v, std::uint32_t edge) {
    if (runs_back(topology, v, wiring.to(edge))) return;
    const std::uint32_t owner = ranges.owner_of(wiring.link(edge));
    letters[owner].push_back(
        {topology.vertices[v].id, topology.vertices[wiring.to(edge)].id, wiring.link(edge)});
    routing.picks[owner].push_back(edge);
  });
  const Array<EdgeEnds> arrived = joined(co_await peer.exchange(std::move(letters)));

  routing.order.assign(ranges.own_count(), no_item);
  const LinkId first = ranges.first_rank();
  for (std::uint32_t i = 0; i < arrived.size(); ++i) routing.order[arrived[i].link - first] = i;
  std::erase(routing.order, no_item);
  auto links = gather<EdgeEnds>(routing.order, [&](std::uint32_t i) { return arrived[i]; });
  co_return std::pair(std::move(links), std::move(routing));
}

Rounds<Names> name_ends(Peer& peer, const IdDirectory& names, const Array<EdgeEnds>& links) {
  Names named{.first_number = names.first_number};
  if (named.first_number) co_return std::move(named);
  Array<VertexId> ends(2 * links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    ends[2 * i] = links[i].from;
    ends[(2 * i) + 1] = links[i].to;
  }
  named.list = co_await names_of(peer, names, ends);
  co_return std::move(named);
}

}  // namespace hibana::graph::operators
