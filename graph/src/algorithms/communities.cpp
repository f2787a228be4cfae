// No combiner can find the commonest label, so this is no vertex program: each vertex reads its
// neighbours' labels, those of other partitions from their mirrors.

#include "hibana/graph/communities.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>

#include "algorithms/both_ways.hpp"

namespace hibana::graph::detail {
namespace {

class Election {
 public:
  /// The next label of `v`.
  VertexId hold(Wiring graph, LocalId v, const VertexId* labels) {
    const auto edges = graph.topology.edges(v);
    if (votes_.size() < edges.size()) votes_.resize(2 * edges.size());
    VertexId* const cast = votes_.data();
    std::size_t count = 0;
    for (const std::uint32_t edge : edges) {
      const LocalId neighbour = graph.to(edge);
      cast[count] = labels[neighbour];
      count += neighbour != v ? 1 : 0;
    }
    if (count == 0) return labels[v];
    const std::span<const VertexId> votes(cast, count);
    if (count <= 8) return ~static_cast<VertexId>(best_of_few(votes));
    // After the first iterations most vertices keep their label, by a clear majority.
    if (2 * std::ranges::count(votes, labels[v]) > std::ssize(votes)) return labels[v];
    return ~static_cast<VertexId>(best_of_many(votes));
  }

 private:
  /// A label's votes above its complement, so that the greatest score wins.
  using Score = std::uint64_t;
  static constexpr Score one_vote = Score{1} << 32U;

  static Score best_of_few(std::span<const VertexId> votes) {
    Score best = 0;
    for (const VertexId label : votes) {
      Score score = ~label;
#pragma GCC novector
      for (const VertexId other : votes) score += other == label ? one_vote : 0;
      best = std::max(best, score);
    }
    return best;
  }

  Score best_of_many(std::span<const VertexId> votes) {
    const std::size_t slots = std::bit_ceil(3 * votes.size());
    const int shift = 64 - std::countr_zero(slots);
    table_.assign(slots, 0);
    Score* const table = table_.data();
    Score best = 0;
    for (const VertexId label : votes) {
      std::size_t slot = label * 0x9e3779b97f4a7c15U >> shift;
      // One test for a slot that is neither empty nor this label's, since that is rare.
      while (std::min<Score>(table[slot], static_cast<VertexId>(table[slot]) ^ ~label) != 0) {
        slot = (slot + 1) & (slots - 1);
      }
      table[slot] = (table[slot] | ~label) + one_vote;
      best = std::max(best, table[slot]);
    }
    return best;
  }

  Array<VertexId> votes_;
  Array<Score> table_;
};

/// Holds all of a partition's elections. A vertex with at most four edges, as most road junctions
/// are, has its voters listed in a row of four, and its election needs no branch.
class Electorate {
 public:
  explicit Electorate(Wiring graph) : graph_(graph), rows_(graph.topology.owned) {
    const LocalId nobody = graph.topology.size();
    for (LocalId v = 0; v < rows_.size(); ++v) {
      Row& row = rows_[v] = {v, nobody, nobody, nobody};
      if (graph.topology.degree(v) > row.size()) {
        busy_.push_back(v);
        continue;
      }
      for (std::size_t count = 0; const std::uint32_t edge : graph.topology.edges(v)) {
        if (graph.to(edge) != v) row[count++] = graph.to(edge);
      }
    }
  }

  /// `labels` ends with `no_vertex`, after the mirrors'. Returns how many labels changed.
  std::uint64_t relabel(const VertexId* labels, VertexId* next) {
    for (std::size_t v = 0; v < rows_.size(); ++v) {
      const Row& row = rows_[v];
      next[v] = best_of_four(labels[row[0]], labels[row[1]], labels[row[2]], labels[row[3]]);
    }
    for (const LocalId v : busy_) next[v] = election_.hold(graph_, v, labels);
    return std::transform_reduce(labels, labels + rows_.size(), next, std::uint64_t{0}, std::plus{},
                                 std::not_equal_to{});
  }

 private:
  using Row = std::array<LocalId, 4>;

  /// The least label with two votes or more, or else the least.
  static VertexId best_of_four(VertexId a, VertexId b, VertexId c, VertexId d) {
    // `no_vertex` has every bit set.
    const auto if_same = [](VertexId x, VertexId y) { return x | -static_cast<VertexId>(x != y); };
    const VertexId repeated = std::min({if_same(a, b) & if_same(a, c) & if_same(a, d),
                                        if_same(b, c) & if_same(b, d), if_same(c, d)});
    return repeated & (std::min({a, b, c, d}) | -static_cast<VertexId>(repeated != no_vertex));
  }

  Wiring graph_;
  Array<Row> rows_;
  Array<LocalId> busy_;
  Election election_;
};

}  // namespace

Rounds<Array<VertexId>> propagate_labels(Peer& peer, Wiring given, int iterations) {
  const auto doubled = co_await both_ways(peer, given);
  const Wiring graph = doubled ? Wiring(*doubled) : given;
  const Topology& topology = graph.topology;
  peer.require_memory((doubled ? 8UZ * graph.edges() : 0) + (32UZ * topology.size()),
                      "finding communities");
  const operators::Picks mirrored = co_await operators::mirrored(peer, topology);
  Array<VertexId> labels(std::size_t{topology.size()} + 1, no_vertex);
  for (LocalId v = 0; v < topology.size(); ++v) labels[v] = topology.vertices[v].id;
  Array<VertexId> next = labels;
  Electorate electorate(graph);

  int done = 0;
  peer.restore(done, labels);
  while (done < iterations) {
    const auto label = [&](LocalId v) { return labels[v]; };
    const auto theirs = co_await operators::send<VertexId>(peer, mirrored, label);
    std::ranges::copy(theirs, labels.begin() + topology.owned);
    const std::uint64_t changed = co_await peer.sum(electorate.relabel(labels.data(), next.data()));
    labels.swap(next);
    ++done;
    if (peer.index() == 0) {
      peer.publish(event::LoopStep{.loop = "communities",
                                   .step = done,
                                   .values = {{"changed", changed}},
                                   .last_step = iterations});
    }
    if (changed == 0) break;
    co_await peer.checkpoint(done, labels);
  }
  labels.resize(topology.owned);
  co_return std::move(labels);
}

}  // namespace hibana::graph::detail
