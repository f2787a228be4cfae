#pragma once

#include <cstdint>

#include "hibana/graph/edge.hpp"
#include "hibana/loop/peer.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::graph::operators {

/// Whether the partitions' `owned` ids together are each number below `total`, once. It compares
/// two sums of hashes, so no id travels.
template <class Ids>
Rounds<bool> own_each_id_once(Peer& peer, const Ids& owned, std::uint64_t total) {
  if (co_await peer.sum(std::uint64_t{owned.size()}) != total) co_return false;
  std::uint64_t difference = 0;
  for (const VertexId id : owned) difference += mix(id + 1ULL);
  for (std::uint64_t id = peer.index(); id < total; id += peer.count()) difference -= mix(id + 1);
  co_return co_await peer.sum(difference) == 0;
}

}  // namespace hibana::graph::operators
