#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "hibana/array.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::detail {

/// A state for each key, in order of first appearance. Frequent keys appear early, so they share
/// cache lines; and unlike a library's table, this one lets a batch's lookups be prefetched.
template <class Key, class State>
class KeyTable {
 public:
  using Entry = std::pair<Key, State>;

  [[gnu::always_inline]] void prefetch_slot(std::uint64_t hash) const {
    __builtin_prefetch(&slots_[hash >> shift_]);
  }
  [[gnu::always_inline]] void prefetch_entry(std::uint64_t hash) const {
    const std::uint32_t slot = slots_[hash >> shift_];
    __builtin_prefetch(entries_.data() + (slot - static_cast<std::uint32_t>(slot != 0)));
  }

  [[gnu::always_inline]] Entry* find(const Key& key, std::uint64_t hash) {
    for (std::size_t at = hash >> shift_; slots_[at] != 0; at = (at + 1) & (slots_.size() - 1)) {
      Entry& entry = entries_[slots_[at] - 1];
      if (same_key(entry.first, key)) [[likely]]
        return &entry;
    }
    return nullptr;
  }

  /// The key must be new.
  void insert(Entry&& entry, std::uint64_t hash) {
    entries_.push_back(std::move(entry));
    link(hash, entries_.size());
    if (2 * entries_.size() <= slots_.size()) return;
    const std::size_t size = 4 * slots_.size();
    release(slots_);
    slots_.resize(size, 0);
    shift_ -= 2;
    for (std::size_t i = 0; i < entries_.size(); ++i) link(Hash{}(entries_[i].first), i + 1);
  }

  [[nodiscard]] Array<Entry>& entries() { return entries_; }
  /// At its peak, which is while the entries move to a larger array. What they own is left out.
  [[nodiscard]] std::size_t bytes() const {
    return 2 * entries_.size() * sizeof(Entry) + slots_.size() * sizeof(std::uint32_t);
  }

 private:
  static constexpr int first_bits = 6;

  void link(std::uint64_t hash, std::size_t number) {
    std::size_t at = hash >> shift_;
    while (slots_[at] != 0) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = static_cast<std::uint32_t>(number);
  }

  Array<Entry> entries_;
  Array<std::uint32_t> slots_ = Array<std::uint32_t>(1U << first_bits, 0);  // From 1; 0 is free.
  int shift_ = 64 - first_bits;
};

}  // namespace hibana::detail
