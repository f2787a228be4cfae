#include "hibana/graph/route.hpp"

#include <bit>

namespace hibana::graph::detail {

OwnedIndex::OwnedIndex(const Topology& topology)
    : owned_(topology.summary.vertices / 64 + 1, 0),
      before_(owned_.size()),
      locals_(topology.owned) {
  const auto vertices = std::span(topology.vertices).first(topology.owned);
  for (const auto& vertex : vertices) owned_[vertex.id / 64] |= std::uint64_t{1} << vertex.id % 64;
  std::uint32_t count = 0;
  for (std::size_t word = 0; word < owned_.size(); ++word) {
    before_[word] = std::exchange(count, count + std::popcount(owned_[word]));
  }
  for (LocalId v = 0; v < topology.owned; ++v) locals_[position(vertices[v].id)] = v;
}

std::uint32_t OwnedIndex::position(VertexId id) const {
  return before_[id / 64] + std::popcount(owned_[id / 64] & ((std::uint64_t{1} << id % 64) - 1));
}

std::optional<LocalId> OwnedIndex::find(VertexId id) const {
  if (id == no_vertex || (owned_[id / 64] >> id % 64 & 1U) == 0) return std::nullopt;
  return locals_[position(id)];
}

}  // namespace hibana::graph::detail
