#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "formats/link_source.hpp"
#include "hibana/graph/network/options.hpp"
#include "hibana/ids/id_directory.hpp"
#include "hibana/loop/peer.hpp"

namespace hibana::graph {

/// The ends of consecutive rows.
struct EndsChunk {
  Array<std::uint32_t> from;
  Array<std::uint32_t> to;
};

/// One partition's rows of a file.
struct LinkRows {
  /// As ranks of `vertices`.
  std::vector<EndsChunk> chunks;
  IdDirectory vertices;
  /// The position of the first row in the file, and the number of rows in the whole file.
  std::uint64_t first = 0;
  std::uint64_t total = 0;
};

/// What a caller does with the columns other than the ends.
struct OtherColumns {
  bool allow_negative_costs = false;
  /// Called with consecutive rows of a batch, all of which go into the chunk with this index.
  std::function<void(const TableBatch&, std::size_t first_row, std::size_t rows, std::size_t chunk)>
      visit;
};

/// Reads this partition's part of `source` and numbers the vertices of the whole.
Rounds<LinkRows> read_link_rows(Peer& peer, const LinkSource& source, const OtherColumns& others);

/// Whether a negative cost comes before any other fault. It reads in this process, so it is for
/// after a failure.
[[nodiscard]] bool stops_at_negative_cost(const LinkSource& source);

/// The direction that the format or the options give, if either does. They may not disagree.
[[nodiscard]] std::optional<Direction> stated_direction(const LinkSource& source,
                                                        const NetworkOptions& options);

/// How many rows to make room for in a new chunk. Small files get small chunks.
[[nodiscard]] std::size_t chunk_capacity(const LinkSource& source);

}  // namespace hibana::graph
