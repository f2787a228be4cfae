#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "hibana/operators/key_table.hpp"
#include "hibana/plan/output.hpp"
#include "hibana/sequence.hpp"

namespace hibana::detail {

/// Folds each key's values into a state, with `fold.create(value)` and `fold.add(state, value)`,
/// in bounded memory: a hybrid hash aggregation.
///
/// Once the table is full, the keys in it go on and the values of other keys are set aside in
/// buckets, each of which is aggregated in turn at the end. If the states in a full table keep
/// growing, they are set aside too. So a key's values are always folded one by one, in order.
template <class Key, class Value, class State, class Fold>
class Aggregator {
 public:
  using Input = std::pair<Key, Value>;
  using Entry = std::pair<Key, State>;

  Aggregator(Task& task, const Fold& fold, int level = 0)
      : task_(task), fold_(fold), claim_(task), room_(task.limits().working_bytes), level_(level) {}

  /// A lookup misses the cache twice, so each is begun `2 * lead` elements before it is needed.
  void add(const Batch& batch) {
    constexpr std::size_t lead = 32;
    constexpr std::size_t ring = 4 * lead;
    const std::span<const Input> inputs = slots_of<Input>(batch);
    const bool movable = !batch.owner;
    std::array<std::uint64_t, ring> hashes;
    std::array<std::uint32_t, ring> guesses;
    for (std::size_t next = 0; next < inputs.size() + 2 * lead; ++next) {
      if (next < inputs.size())
        table_.prefetch_slot(hashes[next % ring] = Hash{}(inputs[next].first));
      if (const std::size_t i = next - lead; i < inputs.size()) {
        guesses[i % ring] = table_.guess(hashes[i % ring]);
      }
      if (const std::size_t i = next - 2 * lead; i < inputs.size()) {
        const std::uint64_t hash = hashes[i % ring];
        add(inputs[i], hash, table_.find(inputs[i].first, hash, guesses[i % ring]), movable);
      }
    }
  }

  void finish(Output<Entry>& output) {
    for (Bucket& bucket : buckets_) {
      bucket.states.seal(task_);
      bucket.values.seal(task_);
    }
    for (Entry& entry : table_.entries()) output.push(std::move(entry));
    table_ = {};
    claim_.set(0);
    for (Bucket& bucket : buckets_) {
      Aggregator next(task_, fold_, level_ + 1);
      bucket.states.drain([&](const Batch& batch) {
        for (const Entry& entry : slots_of<Entry>(batch)) next.admit(Entry(entry));
      });
      bucket.values.drain([&](const Batch& batch) {
        task_.stop_if_cancelled();
        next.add(batch);
      });
      next.finish(output);
    }
  }

 private:
  static constexpr bool states_grow = !std::is_trivially_destructible_v<State>;
  static constexpr int deepest = 12;  // By then keys share a bucket only if their hashes are equal.

  struct Bucket {
    Sequence<Entry> states;
    Sequence<Input> values;
  };

  template <class T>
  static T take(const T& field, bool movable) {
    if (movable) return std::move(const_cast<T&>(field));
    return field;
  }

  [[gnu::always_inline]] void add(const Input& input, std::uint64_t hash, Entry* entry,
                                  bool movable) {
    if (entry == nullptr) [[unlikely]] {
      add_new(take(input, movable), hash);
      return;
    }
    if constexpr (states_grow) growth_ += 2 * footprint(input.second);
    fold_.add(entry->second, take(input.second, movable));
    if constexpr (states_grow) {
      if (growth_ >= next_measure_) measure();
    }
  }

  [[gnu::noinline]] void add_new(Input&& input, std::uint64_t hash) {
    if (full()) {
      bucket_of(hash).values.append(task_, std::move(input));
    } else {
      insert({std::move(input.first), fold_.create(std::move(input.second))}, hash);
    }
  }

  void admit(Entry&& entry) {
    const std::uint64_t hash = Hash{}(entry.first);
    if (full()) {
      bucket_of(hash).states.append(task_, std::move(entry));
    } else {
      insert(std::move(entry), hash);
    }
  }

  void insert(Entry&& entry, std::uint64_t hash) {
    heap_ += detail::heap_bytes(entry);
    table_.insert(std::move(entry), hash);
    account();
  }

  void account() {
    const std::size_t bytes = table_.bytes() + heap_ + growth_;
    if (!full() && level_ < deepest && bytes >= (states_grow ? room_ / 2 : room_ / 4 * 3)) {
      buckets_.resize(std::clamp<std::size_t>(room_ / 4 / task_.limits().page_bytes, 8, 64));
    }
    claim_.cover(bytes + (full() ? room_ / 4 : 0));
  }

  // Walks all states, and so only after enough input to pay for it.
  [[gnu::noinline]] void measure() {
    heap_ = growth_ = 0;
    for (const Entry& entry : table_.entries()) heap_ += detail::heap_bytes(entry);
    account();
    const std::size_t bytes = table_.bytes() + heap_;
    if (full() && bytes >= room_ / 4 * 3 && table_.entries().size() > 1) {
      for (Entry& entry : table_.entries()) admit(std::move(entry));
      table_ = {};
      heap_ = 0;
    }
    next_measure_ = std::max(std::min(4 * bytes, room_ / 8), bytes / 8);
  }

  [[nodiscard]] bool full() const { return !buckets_.empty(); }

  Bucket& bucket_of(std::uint64_t hash) {
    return buckets_[mix(hash + static_cast<std::uint64_t>(level_) + 1) % buckets_.size()];
  }

  Task& task_;
  const Fold& fold_;
  Claim claim_;
  std::size_t room_;
  int level_;
  KeyTable<Key, State> table_;
  std::vector<Bucket> buckets_;  // Made when the table is full.
  std::size_t heap_ = 0;         // What the entries owned when they were last measured,
  std::size_t growth_ = 0;       // and a guess at what they have gained since.
  std::size_t next_measure_ = 4096;
};

}  // namespace hibana::detail
