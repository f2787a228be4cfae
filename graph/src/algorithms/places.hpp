#pragma once

// How partitions speak of vertices while they derive one graph from another.

#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "algorithms/lists.hpp"
#include "hibana/graph/shard.hpp"

namespace hibana::graph::detail {

/// A vertex's position among those of all partitions: by its owner, and then by its local id there.
using Place = std::uint32_t;
/// Each partition's places, as `operators::ranges_of` numbers them.
using Places = IdDirectory;

/// By local id, the places of a partition's vertices and mirrors.
Array<Place> places_of(const Topology& topology, const Places& places);

/// Finds a local id by its place, with two bits for each place. Mirrors are in the order of their
/// places, as they are in a shard.
class LocalIndex {
 public:
  /// Each place in `known` that belongs to another partition is a mirror. They may repeat.
  LocalIndex(const Places& places, auto&& known)
      : words_((places.total() / 32) + 1, Word{}), owned_(places.own_count()) {
    const auto add = [&](Place place) { words_[place / 32].bits |= 1U << place % 32; };
    for (LocalId v = 0; v < owned_; ++v) add(places.first_rank() + v);
    for (const Place place : known) add(place);
    for (Word& word : words_) word.before = std::exchange(size_, size_ + std::popcount(word.bits));
    earlier_mirrors_ = count_below(places.first_rank());
  }

  /// Vertices and mirrors together.
  [[nodiscard]] LocalId size() const { return size_; }
  [[nodiscard]] bool contains(Place place) const {
    return (words_[place / 32].bits >> place % 32 & 1U) != 0;
  }
  /// Only for a place that the index contains.
  [[nodiscard]] LocalId operator[](Place place) const {
    const LocalId rank = count_below(place);
    const LocalId own = rank - earlier_mirrors_;
    return own < owned_ ? own : rank + (rank < earlier_mirrors_ ? owned_ : 0);
  }

 private:
  struct Word {
    std::uint32_t bits;
    LocalId before;
  };

  [[nodiscard]] LocalId count_below(Place place) const {
    const Word word = words_[place / 32];
    return word.before + std::popcount(word.bits & ((1U << place % 32) - 1));
  }

  Array<Word> words_;
  LocalId owned_;
  LocalId earlier_mirrors_ = 0;
  LocalId size_ = 0;
};

/// The shard whose vertices have these ids, from edges whose `to` are places. It has no summary, no
/// names and no ids for its mirrors.
Shard<None> connect(const Places& places, std::span<const VertexId> ids, Lists<Arc<None>> edges);

}  // namespace hibana::graph::detail
