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

  /// The entry that the hash probably leads to, which is prefetched, for `find`.
  [[gnu::always_inline]] std::uint32_t guess(std::uint64_t hash) const {
    std::size_t at = hash >> shift_;
    const std::uint32_t index = next_match(hash, at);
    if (index == none) return none;
    __builtin_prefetch(&entries_[index]);
    __builtin_prefetch(reinterpret_cast<const char*>(&entries_[index] + 1) - 1);
    return index;
  }

  [[gnu::always_inline]] Entry* find(const Key& key, std::uint64_t hash, std::uint32_t guessed) {
    if (guessed < entries_.size() && same_key(entries_[guessed].first, key)) [[likely]] {
      return &entries_[guessed];
    }
    std::size_t at = hash >> shift_;
    for (std::uint32_t index = 0; (index = next_match(hash, at)) != none; at = (at + 1) & mask_) {
      if (same_key(entries_[index].first, key)) return &entries_[index];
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
    mask_ = static_cast<std::uint32_t>(size - 1);
    for (std::size_t i = 0; i < entries_.size(); ++i) link(Hash{}(entries_[i].first), i + 1);
  }

  [[nodiscard]] Array<Entry>& entries() { return entries_; }
  /// At its peak, which is while the entries move to a larger array. What they own is left out.
  [[nodiscard]] std::size_t bytes() const {
    return 2 * entries_.size() * sizeof(Entry) + slots_.size() * sizeof(std::uint32_t);
  }

 private:
  static constexpr int first_bits = 6;

  static constexpr std::uint32_t none = ~0U;

  /// Moves `at` on to a slot with the hash's tag, and returns its entry; or to a free one.
  [[gnu::always_inline]] std::uint32_t next_match(std::uint64_t hash, std::size_t& at) const {
    const std::uint32_t tag = static_cast<std::uint32_t>(hash) & ~mask_;
    while ((slots_[at] ^ tag) > mask_ && slots_[at] != 0) at = (at + 1) & mask_;
    return (slots_[at] & mask_) - 1;
  }

  void link(std::uint64_t hash, std::size_t number) {
    std::size_t at = hash >> shift_;
    while (slots_[at] != 0) at = (at + 1) & mask_;
    slots_[at] = static_cast<std::uint32_t>((hash & ~mask_) | number);
  }

  Array<Entry> entries_;
  // Under `mask_`, an entry's number from 1; above it, bits of its hash as a tag. 0 is free.
  Array<std::uint32_t> slots_ = Array<std::uint32_t>(1U << first_bits, 0);
  std::uint32_t mask_ = (1U << first_bits) - 1;
  int shift_ = 64 - first_bits;
};

}  // namespace hibana::detail
