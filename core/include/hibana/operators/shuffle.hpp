#pragma once

// A shuffle only moves elements. Whatever combines, groups or sorts them is a narrow operator
// before or after it.

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "hibana/operators/paging.hpp"
#include "hibana/partitioner.hpp"

namespace hibana::detail {

/// Stores a mapper's blocks. A page for each would cost more than the elements where there are many
/// reducers and each gets few, so small blocks are encoded end to end into bundles.
class ShufflePages {
 public:
  ShufflePages(Task& task, int reducers) : task_(task), bundling_(reducers > 8) {}

  void add(int reducer, Sheet sheet, std::uint64_t checksum);
  /// Call this between two blocks for the same reducer, unless the first filled a page.
  void end_bundle();
  Yield finish() && { return std::move(yield_); }

 private:
  Task& task_;
  bool bundling_;
  std::string bundle_;
  std::vector<Piece> bundled_;
  Yield yield_;
};

/// Deals a task's elements into pages for each reducer.
template <class T>
class ShuffleWriter {
 public:
  ShuffleWriter(Task& task, int reducers)
      : task_(task), claim_(task), tails_(reducers), pages_(task, reducers) {}

  template <class Place>
  Yield write(Place reducer_of) && {
    const Limits limits = task_.limits();
    task_.read(0, [&](const Batch& batch) {
      std::size_t held = held_;
      for_each_in<T>(batch, [&]<class V>(V&& value) {
        const int reducer = reducer_of(std::as_const(value));
        Tail<T>& tail = tails_[reducer];
        held -= tail.bytes();
        tail.add(std::forward<V>(value));
        held += tail.bytes();
        if (tail.bytes() >= limits.page_bytes) held -= add_page(reducer, tail.turn());
      });
      held_ = held;
      claim_.cover(2 * held_);  // With the tails' spare capacity.
      if (2 * held_ > limits.working_bytes) seal_all();
    });
    seal_all();
    return std::move(pages_).finish();
  }

 private:
  void seal_all() {
    for (int reducer = 0; Tail<T>& tail : tails_) {
      if (!tail.block.empty()) add_page(reducer, tail.seal());
      ++reducer;
    }
    pages_.end_bundle();
    held_ = 0;
  }

  [[gnu::noinline]] std::size_t add_page(int reducer, Sheet sheet) {
    std::uint64_t checksum = 0;
    if (task_.may_run_again()) {
      for (const Slot<T>& slot : *sheet.block.share<Block<T>>()) {
        checksum += mix(Hash{}(slot) + static_cast<std::uint64_t>(reducer));
      }
    }
    const std::size_t bytes = sheet.bytes;
    pages_.add(reducer, std::move(sheet), checksum);
    return bytes;
  }

  Task& task_;
  Claim claim_;
  std::vector<Tail<T>> tails_;
  std::size_t held_ = 0;
  ShufflePages pages_;
};

template <class Key, class Value>
struct SplitByKey {
  static Yield operator()(Task& task, const Partitioner<Key>& partitioner) {
    using Entry = std::pair<Key, Value>;
    return ShuffleWriter<Entry>(task, partitioner.partitions()).write([&](const Entry& entry) {
      return partitioner(entry.first);
    });
  }
};

/// Deals in turn. A partition that is computed again has the same order, and so the same deal.
template <class T>
struct SplitEvenly {
  static Yield operator()(Task& task, int reducers) {
    int next = task.partition() % reducers;
    return ShuffleWriter<T>(task, reducers).write([&](const T& /*element*/) {
      return std::exchange(next, next + 1 == reducers ? 0 : next + 1);
    });
  }
};

/// Ends a stage with `split`, and begins the next by reading what it wrote.
template <class T>
NodePointer shuffle(const NodePointer& parent, const char* name, int reducers, Produce split,
                    Parcel partitioner = {}) {
  Context& context = context_of(*parent);
  auto written = make_node(context, name, partitions_of(*parent), std::move(split), {parent});
  return make_node(context, "shuffled", reducers, Stream::bind(ReplayBlocks<T>{}),
                   {std::move(written)}, std::move(partitioner));
}

template <class Key>
bool lies_by(const NodePointer& pairs, const Partitioner<Key>& partitioner) {
  const Parcel& present = partitioner_of(*pairs);
  return present && *present.share<Partitioner<Key>>() == partitioner;
}

/// Shuffles unless the pairs already lie where `partitioner` says.
template <class Key, class Value>
NodePointer partition_pairs(const NodePointer& pairs, const char* name,
                            const Partitioner<Key>& partitioner) {
  if (lies_by(pairs, partitioner)) return pairs;
  return shuffle<std::pair<Key, Value>>(pairs, name, partitioner.partitions(),
                                        Produce::bind(SplitByKey<Key, Value>{}, partitioner),
                                        Parcel::of(partitioner));
}

/// Where none is given: that of the widest dataset that has one, unless it is under a tenth as wide
/// as the widest of all; otherwise by hash, as wide as that.
template <class Key>
Partitioner<Key> default_partitioner(const std::vector<NodePointer>& datasets) {
  int widest = 0;
  const Node* chosen = nullptr;
  for (const NodePointer& node : datasets) {
    widest = std::max(widest, partitions_of(*node));
    if (partitioner_of(*node) && (!chosen || partitions_of(*node) > partitions_of(*chosen))) {
      chosen = node.get();
    }
  }
  if (!chosen || 10 * partitions_of(*chosen) < widest) return widest;
  return *partitioner_of(*chosen).share<Partitioner<Key>>();
}

}  // namespace hibana::detail
