#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "hibana/graph/pregel/expansion.hpp"

namespace hibana::graph::detail {

/// One partition's rounds of a monotone program. A mirror is queued like a vertex, and passing its
/// label on means sending it to the owner. So mirrors are the combiner too, and most labels are
/// beaten before they cross.
template <class Program, class E>
class Search {
 public:
  using Label = Program::Label;

  Search(const Shard<E>& shard, Labelling<Program>& labelling)
      : shard_(shard), labelling_(labelling), expansion_(shard, labelling) {}

  /// Does one round's work, adding to a message for each partition.
  Progress work(const Pace& pace, std::vector<Messages<Label>>& outbox) {
    constexpr std::size_t steps_between_clocks = 256;
    const Topology& topology = shard_.topology;
    Progress progress;
    std::size_t steps = 0;
    Bucket bucket = 0;
    while ((bucket = labelling_.lowest()) < pace.horizon() && progress.out_of_time == 0) {
      const auto [owned, mirrors] = claim(gather(bucket, pace.horizon()));
      const std::size_t edges = expansion_.run(owned, bucket, pace.lead());
      steps += edges + mirrors.size() + 1;
      progress.offers += edges;
      progress.expanded += static_cast<std::uint32_t>(owned.size());
      for (const LocalId v : mirrors) {
        const Label& label = labelling_.labels[v];
        outbox[topology.owner_of(v)].add(topology.home_of(v), label);
        progress.next = std::min(progress.next, labelling_.bucket_of(label));
      }
      if (steps >= steps_between_clocks) {
        steps = 0;
        progress.out_of_time = pace.out_of_time() ? 1 : 0;
      }
    }
    progress.next = std::min(progress.next, bucket);
    return progress;
  }

  void receive(const Messages<Label>& messages) {
    constexpr std::size_t lead = 32;
    const std::size_t count = messages.targets.size();
    for (std::size_t i = 0; i < count; ++i) {
      const LocalId later = messages.targets[std::min(i + lead, count - 1)];
      __builtin_prefetch(&labelling_.marks[later]);
      __builtin_prefetch(&labelling_.labels[later], 1);
      const Bucket bucket = labelling_.bucket_of(messages.values[i]);
      labelling_.offer(messages.targets[i], messages.values[i], bucket, bucket);
    }
  }

 private:
  using Vertices = std::span<const LocalId>;

  /// Takes a batch from the lowest buckets. A small batch leaves the processor waiting for memory,
  /// so on a thin front, where a vertex is cheap to expand again, it is filled from the next ones.
  Vertices gather(Bucket bucket, Bucket horizon) {
    const Bucket end =
        std::min(horizon, bucket + (has_thin_front(shard_.topology.summary) ? 4 : 1));
    std::size_t count = 0;
    do {
      const Vertices taken = labelling_.queue.take(bucket);
      std::ranges::copy(taken, batch_.begin() + count);
      count += taken.size();
    } while (count < BucketQueue::batch_size && (bucket = labelling_.lowest()) < end);
    return {batch_.data(), count};
  }

  /// Sorts a batch's pending vertices from its pending mirrors, without a branch, and starts
  /// fetching what they will need.
  std::pair<Vertices, Vertices> claim(Vertices batch) {
    const Topology& topology = shard_.topology;
    Mark* const marks = labelling_.marks.data();
    for (const LocalId v : batch) __builtin_prefetch(marks + v);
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

    const std::pair<Vertices, Vertices> claimed{{owned_.data(), owned}, {mirrors_.data(), mirrors}};
    for (const LocalId v : claimed.first) {
      __builtin_prefetch(&topology.vertices[v]);
      __builtin_prefetch(&topology.vertices[v + 1]);
    }
    for (const LocalId v : claimed.second) {
      fetch_label(v);
      __builtin_prefetch(&topology.mirror_homes[v - topology.owned]);
    }
    for (const LocalId v : claimed.first) {
      fetch_label(v);
      const std::size_t first = topology.vertices[v].first_edge;
      __builtin_prefetch(shard_.arcs.data() + first);
      __builtin_prefetch(shard_.arcs.data() + std::min(first + 3, shard_.arcs.size()));
    }
    return claimed;
  }

  /// Both ends, since a label may straddle two cache lines.
  [[gnu::always_inline]] void fetch_label(LocalId v) const {
    const auto* bytes = reinterpret_cast<const char*>(&labelling_.labels[v]);
    __builtin_prefetch(bytes);
    __builtin_prefetch(bytes + sizeof(Label) - 1);
  }

  const Shard<E>& shard_;
  Labelling<Program>& labelling_;
  Expansion<Program, E> expansion_;
  using Buffer = std::array<LocalId, Expansion<Program, E>::most_vertices>;
  Buffer batch_{};
  Buffer owned_{};
  Buffer mirrors_{};
};

}  // namespace hibana::graph::detail
