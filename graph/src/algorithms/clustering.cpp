// A triangle is found once, by the owner of its first corner in the order of `ascents.hpp`: the
// later neighbours of the middle corner are marked, and the first corner's are looked up among
// them. Middle corners come from one partition in each round, which bounds what a partition holds.

#include "hibana/graph/clustering.hpp"

#include <algorithm>

#include "algorithms/ascents.hpp"
#include "algorithms/both_ways.hpp"
#include "hibana/errors.hpp"

namespace hibana::graph::detail {
namespace {

/// The ascents of `first` that follow the one to a middle corner.
struct Fan {
  LocalId first;
  std::uint32_t begin;
  std::uint32_t end;
};

/// Some vertices' ascents for another partition, each as twice its place plus its weight less 1.
using SentAscents = Lists<std::uint64_t>;

class TriangleCounter {
 public:
  TriangleCounter(const Topology& topology, Lists<Ascent> ascents)
      : closed(topology.size(), 0),
        topology_(topology),
        ascents_(std::move(ascents)),
        marks_(topology.size(), 0) {
    std::size_t longest = 0;
    fans_ = Lists<Fan>::of(topology.size(), [&](auto add) {
      for (LocalId v = 0; v < topology.owned; ++v) {
        const std::uint32_t end = ascents_.starts[v + 1];
        longest = std::max(longest, ascents_[v].size());
        for (std::uint32_t at = ascents_.starts[v]; at + 1 < end; ++at) {
          add(ascents_.items[at].to(), Fan{v, at + 1, end});
        }
      }
    });
    hits_.resize(longest);
  }

  /// For each partition, those of its vertices that may be middle corners here.
  [[nodiscard]] std::vector<Array<LocalId>> wanted() const {
    std::vector<Array<LocalId>> homes(topology_.mirror_starts.size() - 1);
    for (LocalId v = topology_.owned; v < topology_.size(); ++v) {
      if (!fans_[v].empty()) homes[topology_.owner_of(v)].push_back(topology_.home_of(v));
    }
    return homes;
  }

  [[nodiscard]] SentAscents send(const Array<LocalId>& vertices,
                                 const Array<Place>& place_of) const {
    SentAscents sent;
    std::size_t count = 0;
    for (const LocalId v : vertices) count += ascents_[v].size();
    sent.items.reserve(count);
    for (const LocalId v : vertices) {
      for (const Ascent ascent : ascents_[v]) {
        sent.items.push_back((std::uint64_t{place_of[ascent.to()]} * 2) + ascent.weight() - 1);
      }
      sent.end_list();
    }
    return sent;
  }

  void close_own() {
    for (LocalId v = 0; v < topology_.owned; ++v) {
      if (!fans_[v].empty()) close(v, ascents_[v]);
    }
  }

  void close_mirrors(std::size_t owner, const SentAscents& sent, const LocalIndex& index) {
    Array<Ascent> known;
    std::size_t list = 0;
    for (LocalId v = topology_.mirror_starts[owner]; v < topology_.mirror_starts[owner + 1]; ++v) {
      if (fans_[v].empty()) continue;
      known.clear();
      for (const std::uint64_t item : sent[list++]) {
        const auto place = static_cast<Place>(item / 2);
        if (index.contains(place)) known.emplace_back(index[place], item % 2 == 1);
      }
      close(v, known);
    }
  }

  /// By local id: over a vertex's triangles, the weights of the sides that face it.
  Array<std::uint64_t> closed;

 private:
  void close(LocalId middle, std::span<const Ascent> later) {
    constexpr std::size_t lead = 8;
    const Ascent* const ascents = ascents_.items.data();
    const Fan* const last_fan = &fans_.items.back();
    std::uint8_t* const marks = marks_.data();
    Ascent* const hits = hits_.data();
    for (const Ascent ascent : later) marks[ascent.to()] = ascent.weight();
    std::uint64_t at_middle = 0;
    for (const Fan& fan : fans_[middle]) {
      const Fan& ahead = (&fan)[std::min<std::size_t>(lead, last_fan - &fan)];
      __builtin_prefetch(ascents + ahead.begin - 1);
      __builtin_prefetch(ascents + std::min(ahead.begin + 16, ahead.end - 1));
      __builtin_prefetch(&closed[ahead.first], 1);
      std::size_t count = 0;
#pragma GCC unroll 4
      for (const Ascent ascent : std::span(ascents + fan.begin, ascents + fan.end)) {
        hits[count] = ascent;
        count += marks[ascent.to()] != 0 ? 1 : 0;
      }
      const std::uint32_t base = ascents[fan.begin - 1].weight();
      std::uint64_t at_first = 0;
      for (const Ascent last : std::span(hits, count)) {
        at_first += marks[last.to()];
        at_middle += last.weight();
        closed[last.to()] += base;
      }
      closed[fan.first] += at_first;
    }
    closed[middle] += at_middle;
    for (const Ascent ascent : later) marks[ascent.to()] = 0;
  }

  const Topology& topology_;
  Lists<Ascent> ascents_;
  Lists<Fan> fans_;            // By middle corner.
  Array<std::uint8_t> marks_;  // The weight of the ascent from the middle corner, or 0.
  Array<Ascent> hits_;
};

Rounds<> close_all(Peer& peer, TriangleCounter& counter, const Array<Place>& place_of,
                   const LocalIndex& index) {
  const auto asked = co_await peer.exchange(counter.wanted());
  int round = 1;
  if (!peer.restore(round, counter.closed)) counter.close_own();
  for (; round < peer.count(); ++round) {
    co_await peer.checkpoint(round, counter.closed);
    const int to = (peer.index() + round) % peer.count();
    const int from = (peer.index() + peer.count() - round) % peer.count();
    std::vector<SentAscents> letters(peer.count());
    letters[to] = counter.send(asked[to], place_of);
    letters = co_await peer.exchange(std::move(letters));
    counter.close_mirrors(from, letters[from], index);
    if (peer.index() == 0) {
      peer.publish(
          event::LoopStep{.loop = "triangles", .step = round, .last_step = peer.count() - 1});
    }
  }
}

/// By local id.
struct Neighbourhoods {
  Array<std::uint32_t> sizes;  ///< As `count_neighbours` gives them.
  Array<std::uint64_t> closed;
  bool weighed;  ///< Whether edges both ways counted twice.
};

Rounds<Neighbourhoods> survey(Peer& peer, Wiring given, bool by_direction) {
  auto doubled = co_await both_ways(peer, given);
  const Wiring graph = doubled ? Wiring(*doubled) : given;
  const Topology& topology = graph.topology;
  const bool weighed = by_direction && doubled;
  if (topology.size() > Ascent::most_vertices) {
    throw InputError("a partition has too many vertices to count triangles; use more partitions");
  }
  // Half of the edges ascend, and each is held, listed as a fan, sent and received.
  peer.require_memory((16UZ * graph.edges()) + (48UZ * topology.size()), "counting triangles");

  const Places places = co_await operators::ranges_of(peer, topology.owned);
  const Array<Place> place_of = places_of(topology, places);
  const LocalIndex index(places, std::span(place_of).subspan(topology.owned));
  auto sizes = co_await operators::with_mirrors(peer, topology, count_neighbours(graph));
  auto ascents = find_ascents(graph, weighed ? &given.topology : nullptr, sizes, index);
  if (doubled) release(doubled->arcs);

  TriangleCounter counter(topology, std::move(ascents));
  co_await close_all(peer, counter, place_of, index);
  const auto add = [](std::uint64_t& own, std::uint64_t more) { own += more; };
  auto closed = co_await operators::add_mirrors(peer, topology, std::move(counter.closed), add);
  co_return Neighbourhoods{std::move(sizes), std::move(closed), weighed};
}

}  // namespace

Rounds<Array<std::uint64_t>> count_triangles(Peer& peer, Wiring graph) {
  Neighbourhoods found = co_await survey(peer, graph, false);
  co_return std::move(found.closed);
}

Rounds<Array<double>> measure_clustering(Peer& peer, Wiring graph) {
  const Neighbourhoods found = co_await survey(peer, graph, true);
  Array<double> coefficients(found.closed.size());
  for (std::size_t v = 0; v < coefficients.size(); ++v) {
    const double size = found.sizes[v];
    const double edges = static_cast<double>(found.closed[v]) * (found.weighed ? 1 : 2);
    coefficients[v] = edges / std::max(size * (size - 1), 1.0);
  }
  co_return std::move(coefficients);
}

}  // namespace hibana::graph::detail
