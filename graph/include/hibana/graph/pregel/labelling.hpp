#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "hibana/graph/pregel/bucket_queue.hpp"
#include "hibana/graph/pregel/pace.hpp"

namespace hibana::graph::detail {

template <class Program>
auto priority_of(const Program& program, const typename Program::Label& label) {
  if constexpr (requires { program.priority(label); }) {
    return program.priority(label);
  } else {
    return 0U;
  }
}

/// Two bytes for each vertex: its label's bucket, and whether the label is yet to be passed on.
/// Marks fit in the cache where labels do not, and they settle nearly every offer.
using Mark = std::uint16_t;
inline constexpr Mark pending = 1;
inline constexpr Mark unmarked = 0xfffe;
inline constexpr Mark far = unmarked - 2;  ///< Stands for all buckets too high to have their own.

constexpr Mark mark_of(Bucket bucket) {
  return static_cast<Mark>(std::min<Bucket>(bucket, far / 2) * 2);
}

/// Such labels are cheap enough to set, all of them, before a search.
template <class Label>
inline constexpr bool small_label = sizeof(Label) <= 2 * sizeof(Mark);

/// The best label so far of each of a shard's vertices and mirrors, with a queue of those that are
/// pending. One thread owns it, so it needs no atomics.
template <class Program>
class Labelling {
 public:
  using Label = Program::Label;

  /// Only the labels of `starts` count; the others need not be set, unless they are small.
  Labelling(const Program& program, BucketScale scale, Array<Label> initial,
            std::span<const LocalId> starts)
      : labels(std::move(initial)), marks(labels.size(), unmarked), program(program), scale(scale) {
    for (const LocalId v : starts) {
      const Bucket bucket = bucket_of(labels[v]);
      marks[v] = mark_of(bucket) | pending;
      queue.push(bucket, v);
    }
  }

  /// Rebuilds the queue after `labels` and `marks` have been restored from a checkpoint.
  void requeue() {
    queue = {};
    for (LocalId v = 0; v < marks.size(); ++v) {
      if (is_pending(v)) queue.push(bucket_of(labels[v]), v);
    }
  }

  [[nodiscard]] Bucket bucket_of(const Label& label) const {
    return scale(priority_of(program, label));
  }
  [[nodiscard]] bool is_pending(LocalId v) const { return (marks[v] & pending) != 0; }
  Bucket lowest() {
    return queue.lowest([this](LocalId v) { return is_pending(v); });
  }

  /// The labels of the first `owned` vertices.
  Array<Label> finish(LocalId owned) && {
    for (LocalId v = 0; v < owned; ++v) {
      if (marks[v] == unmarked) labels[v] = Program::unreached;
    }
    labels.resize(owned);
    return std::move(labels);
  }

  /// Gives `v` the label, which is in `bucket`, if it is better; and queues `v` in `slot`, unless
  /// it waits there already. An entry that this leaves behind is no longer pending when it is
  /// taken.
  [[gnu::always_inline]] void offer(LocalId v, const Label& label, Bucket bucket, Bucket slot) {
    const Mark mark = mark_of(bucket);
    const Mark old = marks[v];
    if (mark > old) return;
    if (mark + pending >= old ? !(label < labels[v]) : !(label < Program::unreached)) return;
    labels[v] = label;
    marks[v] = mark | pending;
    if (old != (mark | pending) || mark == far) queue.push(slot, v);
  }

  Array<Label> labels;
  Array<Mark> marks;
  BucketQueue queue;
  const Program& program;
  BucketScale scale;
};

}  // namespace hibana::graph::detail
