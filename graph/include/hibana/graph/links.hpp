#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/graph/edge.hpp"
#include "hibana/ids/id_encoder.hpp"

namespace hibana::graph {

/// Consecutive rows, by column.
template <class E>
struct LinkChunk {
  Array<std::uint32_t> from;
  Array<std::uint32_t> to;
  Array<E> value;
  /// Usually empty, which numbers the rows by their position over all partitions.
  Array<LinkId> link;
};

/// One partition's rows, on their way into `build_shard`, which frees each chunk as it goes.
template <class E>
struct Links {
  /// Few enough that freeing by chunks helps, and enough to fill whole huge pages.
  static constexpr std::size_t chunk_rows = std::size_t{1} << 20U;

  IdEncoder ids;  ///< The source of the codes in `chunks` and `vertices`.
  std::vector<LinkChunk<E>> chunks;
  Array<std::uint32_t> vertices;  ///< Those that exist even if no row names them.

  /// Returns the chunk that took the row.
  LinkChunk<E>& add(std::uint32_t from, std::uint32_t to, E value) {
    if (chunks.empty() || chunks.back().from.size() == chunk_rows) {
      const std::size_t room = chunks.empty() ? 0 : chunk_rows;
      LinkChunk<E>& fresh = chunks.emplace_back();
      fresh.from.reserve(room);
      fresh.to.reserve(room);
      fresh.value.reserve(room);
    }
    LinkChunk<E>& chunk = chunks.back();
    chunk.from.push_back(from);
    chunk.to.push_back(to);
    chunk.value.push_back(std::move(value));
    return chunk;
  }
};

}  // namespace hibana::graph
