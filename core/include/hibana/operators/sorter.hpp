#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/operators/order.hpp"
#include "hibana/plan/output.hpp"
#include "hibana/sequence.hpp"

namespace hibana::detail {

/// Replaces each prefix by its leading bits that vary, followed by its position, and sorts these
/// words. Returns the mask of the positions' bits.
std::uint64_t sort_prefixes(std::span<std::uint64_t> prefixes);

/// A stable sort of pairs by key, in bounded memory. What fits is sorted as one word an element,
/// with vector instructions, and keys are compared only where those words tie. Such runs are
/// merged.
template <class Key, class Value>
class Sorter {
 public:
  using Entry = std::pair<Key, Value>;

  Sorter(Task& task, KeyOrder order) : task_(task), order_(order), claim_(task) {}

  void add(const Batch& batch) {
    for (const Entry& entry : slots_of<Entry>(batch)) heap_ += detail::heap_bytes(entry);
    const std::size_t size = entries_.size() + batch.size;
    const std::size_t bytes = size * (sizeof(Entry) + 2 * sizeof(std::uint64_t)) + heap_;
    claim_.cover(bytes);
    if (size > entries_.capacity()) {
      const std::size_t most = task_.limits().working_bytes / sizeof(Entry);
      // The last move is made while the entries are few. Capacity that is not written is free.
      entries_.reserve(size < 4096 ? 4 * size : std::max(size, std::min(most, 4096 * size)));
    }
    for_each_in<Entry>(batch,
                       [&]<class V>(V&& entry) { entries_.push_back(std::forward<V>(entry)); });
    if (bytes >= task_.limits().working_bytes) end_run();
  }

  void finish(Sink sink) {
    if (runs_.empty()) {
      sort_held(sink);
      return;
    }
    end_run();
    release(entries_);
    const Limits& limits = task_.limits();
    const std::size_t width = std::max<std::size_t>(limits.working_bytes / limits.page_bytes, 2);
    claim_.set(std::min(width, runs_.size()) * limits.page_bytes);
    while (runs_.size() > width) {
      std::vector<Run> shorter = std::exchange(runs_, {});
      for (std::span rest(shorter); !rest.empty();) {
        const auto group = rest.first(std::min(width, rest.size()));
        add_run([&](Sink into) { merge(group, into); });
        rest = rest.subspan(group.size());
      }
    }
    merge(runs_, sink);
  }

 private:
  using Run = Sequence<Entry>;

  void end_run() {
    if (!entries_.empty()) add_run([&](Sink into) { sort_held(into); });
  }

  void add_run(FunctionRef<void(Sink)> make) {
    runs_.push_back(paged_of<Entry>(task_, make));
    runs_.back().seal(task_);
  }

  void sort_held(Sink sink) {
    constexpr std::size_t ahead = 64;
    const std::size_t size = entries_.size();
    Array<std::uint64_t> words(size);
    for (std::size_t i = 0; i < size; ++i) words[i] = order_.prefix(entries_[i].first);
    const std::uint64_t position = sort_prefixes(words);

    Output<Entry> output(task_, sink);
    for (std::size_t i = 0, settled = 0; i < size; ++i) {
      __builtin_prefetch(&entries_[words[std::min(i + ahead, size - 1)] & position]);
      if (i >= settled && i + 1 < size && (words[i] ^ words[i + 1]) <= position) {
        settled = i + settle_ties(std::span(words).subspan(i), position);
      }
      output.push(std::move(entries_[words[i] & position]));
    }
    output.flush();
    entries_.clear();
    heap_ = 0;
  }

  /// Orders the leading words that have the same prefix, and returns their count.
  std::size_t settle_ties(std::span<std::uint64_t> words, std::uint64_t position) {
    std::size_t count = 2;
    while (count < words.size() && (words[0] ^ words[count]) <= position) ++count;
    const auto before = [&](std::uint64_t a, std::uint64_t b) {
      return order_(entries_[a & position].first, entries_[b & position].first);
    };
    std::uint64_t* first = words.data();
    if (!std::is_sorted(first, first + count, before)) {
      std::stable_sort(first, first + count, before);
    }
    return count;
  }

  void merge(std::span<Run> runs, Sink sink) {
    std::vector<typename Run::iterator> heads;
    std::vector<std::size_t> heap;
    for (const Run& run : runs) {
      heap.push_back(heads.size());
      heads.push_back(run.begin());
    }
    const auto later = [&](std::size_t a, std::size_t b) {  // On a tie the earlier run goes first.
      return a < b ? order_(heads[b]->first, heads[a]->first)
                   : !order_(heads[a]->first, heads[b]->first);
    };
    std::make_heap(heap.begin(), heap.end(), later);
    Output<Entry> output(task_, sink);
    while (!heap.empty()) {
      std::pop_heap(heap.begin(), heap.end(), later);
      const std::size_t run = heap.back();
      output.push(*heads[run]);
      if (++heads[run] == runs[run].end()) {
        heap.pop_back();
        runs[run] = {};
      } else {
        std::push_heap(heap.begin(), heap.end(), later);
      }
    }
    output.flush();
  }

  Task& task_;
  KeyOrder order_;
  Claim claim_;
  Array<Entry> entries_;
  std::size_t heap_ = 0;
  std::vector<Run> runs_;
};

template <class Key, class Value>
struct SortPartition {
  static void operator()(Task& task, Sink sink, KeyOrder order) {
    Sorter<Key, Value> sorter(task, order);
    task.read(0, [&](const Batch& batch) { sorter.add(batch); });
    sorter.finish(sink);
  }
};

}  // namespace hibana::detail
