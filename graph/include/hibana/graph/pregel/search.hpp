#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "hibana/graph/pregel/pace.hpp"
#include "hibana/graph/pregel/program.hpp"

namespace hibana::graph::detail {

template <class Program>
auto priority_of(const Program& program, const typename Program::Label& label) {
  if constexpr (requires { program.priority(label); }) {
    return program.priority(label);
  } else {
    return 0U;
  }
}

/// One partition's part in a monotone program. One thread owns it, so it needs no atomics.
///
/// Beside its label each vertex has a two-byte mark: its label's bucket, and whether the label is
/// yet to be passed on. Marks fit in the cache where labels do not, and settle nearly every offer.
/// A mirror is queued like a vertex, and passing its label on means sending it to the owner; so it
/// is the combiner too, and most labels are beaten before they cross.
template <class Program, class E>
class Search {
 public:
  using Label = Program::Label;
  using Mark = std::uint16_t;

  /// `initial` has a label for each owned vertex and room for the mirrors'.
  Search(const Shard<E>& shard, const Program& program, BucketScale scale, Array<Label> initial,
         const Array<LocalId>& starts)
      : labels(std::move(initial)), marks(labels.size(), unmarked), shard_(shard), program_(program), scale_(scale) {
    for (const LocalId v : starts) {
      const Bucket bucket = bucket_of(labels[v]);
      marks[v] = mark_of(bucket) | pending;
      queue_.push(bucket, v);
    }
  }

  /// Rebuilds the queue after `labels` and `marks` have been restored.
  void requeue() {
    queue_ = {};
    for (LocalId v = 0; v < marks.size(); ++v) {
      if ((marks[v] & pending) != 0) queue_.push(bucket_of(labels[v]), v);
    }
  }

  /// Does one round's work, adding to a message for each partition.
  Progress work(const Pace& pace, std::vector<Messages<Label>>& outbox) {
    constexpr std::size_t edges_between_clocks = 256;
    const auto deadline = Pace::Clock::now() + pace.slice();
    const auto is_pending = [this](LocalId v) { return (marks[v] & pending) != 0; };
    Progress progress;
    std::size_t edges = 0;
    Bucket bucket = 0;
    while ((bucket = queue_.lowest(is_pending)) < pace.horizon() && progress.out_of_time == 0) {
      const auto [owned, mirrors] = claim(queue_.take(bucket));
      for (const LocalId v : mirrors) {
        outbox[shard_.topology.owner_of(v)].add(shard_.topology.home_of(v), labels[v]);
        progress.next = std::min(progress.next, bucket_of(labels[v]));
      }
      edges += expand(owned, bucket, pace.lead()) + mirrors.size() + 1;
      progress.expanded += static_cast<std::uint32_t>(owned.size());
      if (edges >= edges_between_clocks) {
        edges = 0;
        progress.out_of_time = Pace::Clock::now() >= deadline ? 1 : 0;
      }
    }
    progress.next = std::min(progress.next, bucket);
    return progress;
  }

  void receive(const Messages<Label>& messages) {
    for (std::size_t i = 0; i < messages.targets.size(); ++i) {
      const Bucket bucket = bucket_of(messages.values[i]);
      offer(messages.targets[i], messages.values[i], bucket, bucket);
    }
  }

  // What a checkpoint holds.
  Array<Label> labels;
  Array<Mark> marks;

 private:
  static constexpr Mark pending = 1;
  static constexpr Mark unmarked = 0xfffe;
  static constexpr Mark far = unmarked - 2;  // Stands for all buckets too high to have a mark.

  static constexpr std::uint32_t few_edges = 4;
  static constexpr std::uint32_t stride = 256;

  struct Candidate {
    LocalId from;
    std::uint32_t edge;
  };

  static Mark mark_of(Bucket bucket) { return static_cast<Mark>(std::min<Bucket>(bucket, far / 2) * 2); }
  [[nodiscard]] Bucket bucket_of(const Label& label) const { return scale_(priority_of(program_, label)); }

  /// Gives `v` the label if it is better, and queues `v` in `slot` if that is news.
  [[gnu::always_inline]] void offer(LocalId v, const Label& label, Bucket bucket, Bucket slot) {
    const Mark mark = mark_of(bucket);
    const Mark old = marks[v];
    if (mark > old || (mark + 1 >= old ? !(label < labels[v]) : !(label < Program::unreached))) return;
    labels[v] = label;
    marks[v] = mark | pending;
    if (old != (mark | pending) || mark == far) queue_.push(slot, v);
  }

  /// Sorts a batch's pending vertices from its pending mirrors, without a branch, and starts
  /// fetching what they will need.
  std::pair<std::span<const LocalId>, std::span<const LocalId>> claim(std::span<const LocalId> batch) {
    const Topology& topology = shard_.topology;
    std::size_t owned = 0;
    std::size_t mirrors = 0;
    for (const LocalId v : batch) {
      const std::size_t live = marks[v] & pending;
      const std::size_t mine = v < topology.owned ? 1 : 0;
      marks[v] &= ~pending;
      owned_[owned] = v;
      mirrors_[mirrors] = v;
      owned += live & mine;
      mirrors += live & ~mine;
    }
    for (const LocalId v : std::span(mirrors_).first(mirrors)) __builtin_prefetch(&labels[v]);
    for (const LocalId v : std::span(owned_).first(owned)) {
      const std::uint32_t first = topology.vertices[v].first_edge;
      __builtin_prefetch(&labels[v]);
      __builtin_prefetch(shard_.arcs.data() + first);
    }
    return {std::span(owned_).first(owned), std::span(mirrors_).first(mirrors)};
  }

  /// Offers each vertex's label along its edges, and returns their number. Whether an edge can help
  /// is unpredictable, and a wrong guess would wait for memory; so edges are first sifted by their
  /// targets' marks without a branch.
  std::size_t expand(std::span<const LocalId> vertices, Bucket current, Bucket lead) {
    const Adjacency graph(shard_);
    const Program program = program_;
    const auto promising = [&, scale = scale_, seen = marks.data()](const Label& label, VertexId from, std::size_t edge) {
      const Bucket bucket = scale(priority_of(program, program.send(label, graph.edge(from, edge))));
      return mark_of(bucket) <= seen[graph.arcs[edge].to] ? 1U : 0U;
    };

    std::size_t edges = 0;
    std::size_t listed = 0;
    std::size_t kept = 0;
    for (const LocalId v : vertices) {
      const auto [first, id] = graph.vertices[v];
      const std::uint32_t end = graph.vertices[v + 1].first_edge;
      edges += end - first;
      if (end - first <= few_edges) {  // Even the end of so short a loop is a wrong guess.
        for (std::uint32_t i = 0; i < few_edges; ++i) listed_[listed + i] = {v, first + i};
        listed += end - first;
        continue;
      }
      const Label label = labels[v];
      for (std::uint32_t edge = first; edge < end;) {
        for (const std::uint32_t stop = edge + std::min(end - edge, stride); edge < stop; ++edge) {
          kept_[kept] = {v, edge};
          kept += promising(label, id, edge);
        }
        if (kept >= stride) relax(std::exchange(kept, 0), current, lead);
      }
    }
    for (const Candidate candidate : std::span(listed_).first(listed)) {
      kept_[kept] = candidate;
      kept += promising(labels[candidate.from], graph.vertices[candidate.from].id, candidate.edge);
    }
    relax(kept, current, lead);
    return edges;
  }

  void relax(std::size_t count, Bucket current, Bucket lead) {
    const Adjacency graph(shard_);
    const LocalId owned = shard_.topology.owned;
    const auto candidates = std::span(kept_).first(count);
    for (const auto [from, edge] : candidates) {
      __builtin_prefetch(&labels[graph.arcs[edge].to], 1);
      __builtin_prefetch(graph.links + edge);
    }
    for (const auto [from, edge] : candidates) {
      const LocalId to = graph.arcs[edge].to;
      const Label label = program_.send(labels[from], graph.edge(graph.vertices[from].id, edge));
      const Bucket bucket = bucket_of(label);
      const Bucket early = std::min(lead * (to < owned ? 0 : 1), bucket - std::min(bucket, current));
      offer(to, label, bucket, bucket - early);
    }
  }

  const Shard<E>& shard_;
  const Program& program_;
  BucketScale scale_;
  BucketQueue queue_;
  std::array<LocalId, BucketQueue::batch_size> owned_{};
  std::array<LocalId, BucketQueue::batch_size> mirrors_{};
  std::array<Candidate, BucketQueue::batch_size * few_edges> listed_{};
  std::array<Candidate, BucketQueue::batch_size * few_edges + 2 * stride> kept_{};
};

}  // namespace hibana::graph::detail
