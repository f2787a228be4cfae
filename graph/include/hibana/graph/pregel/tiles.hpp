#pragma once

#include <cstddef>
#include <cstdint>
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
      if (tile.size > tile.width / 8) {  // Then it touches most of these lines.
        constexpr std::size_t in_line = 63 / sizeof(Message) + 1;
        for (std::size_t i = 0; i < tile.width; i += in_line) __builtin_prefetch(to + i, 1);
      }
      const auto carry = [&](const Entry& edge) {
        to[edge.to] = combine(to[edge.to], from[edge.from]);
      };
      const Entry* edge = entries_.data() + tile.start;
      const Entry* const end = edge + tile.size;
      for (; end - edge >= 8; edge += 8) {
        __builtin_prefetch(edge + 512);
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i) carry(edge[i]);
      }
      for (; edge != end; ++edge) carry(*edge);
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
    std::uint32_t width;  ///< Of its range of ends.
    std::uint32_t start;
    std::uint32_t size;
  };

  Array<Entry> entries_;
  std::vector<Tile> tiles_;
};

}  // namespace hibana::graph::detail
