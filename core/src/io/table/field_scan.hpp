#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hibana {

/// What one vector pass over a block found. A stop is a separator, a CR or an LF.
struct FieldScan {
  std::size_t stops = 0;
  std::size_t feeds = 0;
  std::size_t returns = 0;
  /// Stops that directly follow another, or start the block.
  std::size_t empty_fields = 0;
  /// Whether the block holds a double quote or the caller's `unwanted` character.
  bool irregular = false;
};

/// Writes the offset just past each stop to `ends`, which needs room for `block.size()` + 64
/// entries. Reads up to 63 bytes past the block.
FieldScan scan_fields(std::string_view block, char separator, char unwanted, std::uint32_t* ends);

}  // namespace hibana
