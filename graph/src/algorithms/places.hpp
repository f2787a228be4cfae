#pragma once

// How partitions speak of vertices while they derive one graph from another.

#include <bit>
#include <cstdint>
#include <ranges>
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
    for (const Place place : std::views::iota(places.first_rank(), places.end_rank())) add(place);
    for (const Place place : known) add(place);
    for (LocalId count = 0; Word& word : words_) {
      word.before = std::exchange(count, count + std::popcount(word.bits));
    }
    earlier_mirrors_ = count_below(places.first_rank());
  }

  [[nodiscard]] bool contains(Place place) const {
    return (words_[place / 32].bits >> place % 32 & 1U) != 0;
  }
  /// Only for a place that the index contains.
  [[nodiscard]] LocalId operator[](Place place) const { return at_rank(count_below(place)); }

  // A rank is a position among the vertices and mirrors, in the order of their places.
  [[nodiscard]] LocalId rank_of(LocalId v) const {
    return v < owned_ ? v + earlier_mirrors_ : v - (v - owned_ < earlier_mirrors_ ? owned_ : 0);
  }
  [[nodiscard]] LocalId at_rank(LocalId rank) const {
    const LocalId own = rank - earlier_mirrors_;
    return rank + (owned_ * static_cast<LocalId>(rank < earlier_mirrors_)) -
           (earlier_mirrors_ * static_cast<LocalId>(own < owned_));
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
};

/// The shard whose vertices have these ids, from edges whose `to` are places. It has no summary, no
/// names and no ids for its mirrors.
Shard<None> connect(const Places& places, std::span<const VertexId> ids, Lists<Arc<None>> edges);

}  // namespace hibana::graph::detail
