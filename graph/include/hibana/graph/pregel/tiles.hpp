#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hibana/graph/targets.hpp"

namespace hibana::graph::detail {

/// A shard's edges again, at four bytes each, for supersteps that use most of them. They are cut
/// into tiles whose starts and whose ends are each so close that their messages stay in the cache.
class Tiles {
 public:
  Tiles(const Topology& topology, Targets targets);

  /// For every edge, `inbox[to] = combine(inbox[to], offers[from])`.
  template <class Message>
  void deliver(const Array<Message>& offers, Array<Message>& inbox, auto combine) const {
    for (const Tile& tile : tiles_) {
      const Message* const from = offers.data() + tile.first_from;
      Message* const to = inbox.data() + tile.first_to;
#pragma GCC unroll 4
      for (const Entry edge : std::span(entries_).subspan(tile.start, tile.size)) {
        to[edge.to] = combine(to[edge.to], from[edge.from]);
      }
    }
  }

 private:
  struct Entry {
    std::uint16_t from;
    std::uint16_t to;
  };
  struct Tile {
    LocalId first_from;
    LocalId first_to;
    std::uint32_t start;
    std::uint32_t size;
  };

  Array<Entry> entries_;
  std::vector<Tile> tiles_;
};

}  // namespace hibana::graph::detail
