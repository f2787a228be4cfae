#pragma once

// The inner loops of a monotone program: offering vertices' labels along their edges.
//
// The time here goes in waiting for memory, and each branch that is guessed wrong exposes a whole
// wait. So the work is a pipeline of long, even loops, each fetching well ahead of itself: list the
// edges, sift them by their targets' marks without branching, and relax the few that are left.
// A function that only fetches is `always_inline`, or GCC finds it idle and drops the call.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "hibana/graph/pregel/labelling.hpp"
#include "hibana/graph/pregel/program.hpp"

namespace hibana::graph::detail {

template <class Program, class E>
class Expansion {
 public:
  using Label = Program::Label;
  static constexpr std::size_t most_vertices = 2 * BucketQueue::batch_size;

  Expansion(const Shard<E>& shard, Labelling<Program>& labelling)
      : graph_(shard),
        labelling_(labelling),
        owned_(shard.topology.owned),
        thin_front_(has_thin_front(shard.topology.summary)) {}

  /// Expands a batch from bucket `current`, and returns how many edges it had. A mirror is queued
  /// `lead` buckets before its label's, so that its message reaches the owner in time.
  std::size_t run(std::span<const LocalId> vertices, Bucket current, Bucket lead) {
    current_ = current;
    lead_ = lead;
    const Adjacency graph = graph_;
    std::size_t edges = 0;
    std::size_t listed = 0;
    std::size_t hubs = 0;
    for (const LocalId v : vertices) {
      std::uint32_t edge = graph.vertices[v].first_edge;
      std::uint32_t left = graph.vertices[v + 1].first_edge - edge;
      edges += left;
      if (left >= hub_degree) {
        hubs_[hubs++] = v;
        continue;
      }
      // Whole groups are written even past the last edge, so most road junctions need no branch.
      for (;; listed += group, edge += group, left -= group) {
        for (std::uint32_t i = 0; i < group; ++i) listed_[listed + i] = {v, edge + i};
        if (left <= group) break;
      }
      listed += left;
      if (listed >= list_size) sift_listed(std::exchange(listed, 0));
    }
    sift_listed(listed);
    for (std::size_t i = 0; i < hubs; ++i) sift_hub(hubs_[i], hubs_[std::min(i + 1, hubs - 1)]);
    relax();
    return edges;
  }

 private:
  static constexpr std::uint32_t group = 4;
  static constexpr std::uint32_t hub_degree = 96;
  static constexpr std::size_t list_size = 2048;
  static constexpr std::size_t keep_size = 512;
  // How many edges ahead each array is fetched.
  static constexpr std::uint32_t arc_lead = 192;
  static constexpr std::uint32_t mark_lead = 48;
  static constexpr std::uint32_t label_lead = 24;

  struct Candidate {
    LocalId from;
    std::uint32_t edge;
  };

  void sift_listed(std::size_t count) {
    const Candidate* const listed = listed_.data();
    const Label* const labels = labelling_.labels.data();
    for (std::size_t i = 0; i < std::min<std::size_t>(count, arc_lead); i += group) {
      __builtin_prefetch(graph_.arcs + listed[i].edge);
    }
    sift(
        count, [=](std::size_t i) { return listed[i]; },
        [=](LocalId v) -> const Label& { return labels[v]; });
  }

  /// A hub's edges are a list already.
  void sift_hub(LocalId v, LocalId next) {
    for (std::size_t i = 0; i < arc_lead; i += group) {
      __builtin_prefetch(graph_.arcs + graph_.vertices[next].first_edge + i);
    }
    const std::uint32_t first = graph_.vertices[v].first_edge;
    const std::uint32_t count = graph_.vertices[v + 1].first_edge - first;
    sift(
        count, [=](std::size_t i) { return Candidate{v, static_cast<std::uint32_t>(first + i)}; },
        [label = labelling_.labels[v]](LocalId /*from*/) -> const Label& { return label; });
  }

  /// Keeps those of the edges `at(i)` whose offers the marks do not rule out. A label that is
  /// hardly larger than a mark is compared itself, which rules out ties too.
  [[gnu::noinline]] void sift(std::size_t count, auto at, auto label_of) {
    const Adjacency graph = graph_;
    const BucketScale scale = labelling_.scale;
    const Program& program = labelling_.program;
    const Mark* const marks = labelling_.marks.data();
    const Label* const labels = labelling_.labels.data();
    const auto fetch_mark = [&] [[gnu::always_inline]] (std::size_t i) {
      const LocalId to = graph.arcs[at(i).edge].to;
      __builtin_prefetch(small_label<Label> ? static_cast<const void*>(labels + to) : marks + to);
    };
    const auto promising = [&](std::size_t i) -> std::uint64_t {
      const auto [from, edge] = at(i);
      const Label label = program.send(label_of(from), graph.edge(graph.vertices[from].id, edge));
      const LocalId to = graph.arcs[edge].to;
      if constexpr (small_label<Label>) return label < labels[to] ? 1 : 0;
      return mark_of(scale(priority_of(program, label))) <= marks[to] ? 1 : 0;
    };

    const std::size_t last_fetch = count - std::min<std::size_t>(count, mark_lead);
    for (std::size_t i = 0; i < count - last_fetch; ++i) fetch_mark(i);
    for (std::size_t i = 0; i < count;) {
      const std::size_t end = std::min(i + 64, count);
      std::uint64_t bits = 0;
      for (; i < std::min(end, last_fetch); ++i) {
        __builtin_prefetch(graph.arcs + at(i + arc_lead).edge);
        fetch_mark(i + mark_lead);
        bits = bits * 2 + promising(i);
      }
      for (; i < end; ++i) bits = bits * 2 + promising(i);
      std::size_t kept = kept_count_;
      for (; bits != 0; bits &= bits - 1) kept_[kept++] = at(end - 1 - std::countr_zero(bits));
      kept_count_ = kept;
      if (kept >= keep_size) relax();
    }
  }

  [[gnu::noinline]] void relax() {
    const Adjacency graph = graph_;
    Labelling<Program>& labelling = labelling_;
    const std::size_t count = std::exchange(kept_count_, 0);
    // Where the front is thin, a target is expanded while what is fetched now is still cached.
    const bool thin_front = thin_front_;
    const auto fetch = [&] [[gnu::always_inline]] (Candidate candidate) {
      const LocalId to = graph.arcs[candidate.edge].to;
      __builtin_prefetch(&labelling.labels[to], 1);
      if (thin_front) __builtin_prefetch(graph.vertices + to);
    };
    for (std::size_t i = 0; i < std::min<std::size_t>(count, label_lead); ++i) fetch(kept_[i]);
    for (std::size_t i = 0; i < count; ++i) {
      if (i + label_lead < count) fetch(kept_[i + label_lead]);
      const auto [from, edge] = kept_[i];
      const LocalId to = graph.arcs[edge].to;
      const Label label =
          labelling.program.send(labelling.labels[from], graph.edge(graph.vertices[from].id, edge));
      const Bucket bucket = labelling.bucket_of(label);
      const Bucket early =
          std::min(lead_ * (to < owned_ ? 0 : 1), bucket - std::min(bucket, current_));
      labelling.offer(to, label, bucket, bucket - early);
      if (thin_front) __builtin_prefetch(graph.arcs + graph.vertices[to].first_edge + 1);
    }
  }

  Adjacency<E> graph_;
  Labelling<Program>& labelling_;
  LocalId owned_;
  bool thin_front_;
  Bucket current_ = 0;
  Bucket lead_ = 0;

  std::array<LocalId, most_vertices> hubs_{};
  std::array<Candidate, list_size + hub_degree + arc_lead> listed_{};
  std::array<Candidate, keep_size + 64> kept_{};
  std::size_t kept_count_ = 0;
};

}  // namespace hibana::graph::detail
