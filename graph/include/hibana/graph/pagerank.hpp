#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "hibana/errors.hpp"
#include "hibana/graph/pregel.hpp"

namespace hibana::graph {

struct PageRankOptions {
  double damping = 0.85;
  /// Exactly this many; or, without it, until the ranks move by less than `tolerance` in all.
  std::optional<int> iterations;
  double tolerance = 1e-10;
  /// For personalised PageRank: walks start again only at these vertices, and not at all of them.
  std::vector<Id> sources = {};
};

/// PageRank by power iteration. A vertex without out-edges spreads its rank over the sources. Rank
/// is counted in whole units of 2^-62, so its sums do not depend on their order.
struct PageRank {
  static constexpr double whole = 0x1p62;

  using Message = std::int64_t;
  static constexpr Message no_message = 0;

  struct State {
    std::int64_t rank = 0;
    std::int64_t share = 0;  ///< For each out-edge.
  };

  struct Aggregate {
    std::int64_t stranded = 0;  ///< The rank of vertices without out-edges.
    std::uint64_t moved = 0;

    void operator+=(const Aggregate& other) {
      stranded += other.stranded;
      moved += other.moved;
    }
  };

  double damping;
  double tolerance;               ///< 0 never stops it.
  std::int64_t last;              ///< The superstep at which to stop whatever the ranks do.
  std::vector<VertexId> sources;  ///< Ascending. None stands for all.

  [[nodiscard]] std::int64_t last_superstep() const { return last; }
  static State initial(const auto& /*vertex*/) { return {}; }
  static Message send(const State& state) { return state.share; }
  static Message combine(Message a, Message b) { return a + b; }

  void compute(State& state, Message received, Superstep<Aggregate>& step) const {
    // With n sources, rank = d * received, and for a source (1 - d + d * stranded) / n more.
    const double d = step.number == 0 ? 0 : damping;
    const double restarts = (1 - d) * whole + d * static_cast<double>(step.previous.stranded);
    const auto n = static_cast<double>(sources.empty() ? step.vertices : sources.size());
    const bool source = sources.empty() || std::ranges::binary_search(sources, step.id);
    const auto rank =
        static_cast<std::int64_t>((source ? restarts / n : 0) + d * static_cast<double>(received));
    step.aggregate += {.stranded = step.out_degree == 0 ? rank : 0,
                       .moved = static_cast<std::uint64_t>(std::abs(rank - state.rank))};
    const double share = static_cast<double>(rank) / std::max(step.out_degree, 1U);
    state = {.rank = rank, .share = static_cast<std::int64_t>(share)};

    const bool settled =
        step.number > 0 && static_cast<double>(step.previous.moved) < tolerance * whole;
    if (step.number == last || settled) {
      step.vote_to_halt();
    } else {
      step.send_along_edges();
    }
  }
};

/// Each vertex's PageRank; they sum to 1. Edge values are ignored, and parallel edges each count.
template <class V, class E>
[[nodiscard]] Graph<double, E> pagerank(const Graph<V, E>& graph,
                                        const PageRankOptions& options = {}) {
  if (!(options.damping >= 0 && options.damping < 1 && options.tolerance >= 1e-13) ||
      options.iterations.value_or(0) < 0) {
    throw InputError(
        "PageRank needs a damping from 0 to below 1, a tolerance from 1e-13 up and iterations from "
        "0 up");
  }
  // The error shrinks by the damping in each step. What moves after these many is only rounding.
  const auto enough = static_cast<std::int64_t>(
      2 + std::max(std::log(options.tolerance / 2) / std::log(options.damping), 0.0));
  PageRank program{.damping = options.damping,
                   .tolerance = options.iterations ? 0 : options.tolerance,
                   .last = options.iterations ? *options.iterations : enough};
  for (const Id& source : options.sources) program.sources.push_back(graph.require(source));
  std::ranges::sort(program.sources);
  program.sources.erase(std::ranges::unique(program.sources).begin(), program.sources.end());
  return pregel(graph, std::move(program)).map_values([](const PageRank::State& state) {
    return static_cast<double>(state.rank) / PageRank::whole;
  });
}

}  // namespace hibana::graph
