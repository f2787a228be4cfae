#pragma once

// Coordinates in a file of their own: `NAME.co` beside DIMACS's `NAME.gr`, and `NAME_node.tntp`
// beside `NAME_net.tntp`. Both number their vertices from 1.

#include <cstddef>
#include <optional>
#include <string>

#include "hibana/graph/atlas.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana::graph {

struct CoordinateFile {
  TextSource text;
  bool dimacs = true;

  [[nodiscard]] static std::optional<CoordinateFile> beside(const std::string& network);
  /// Throws `InputError` for a bad line.
  [[nodiscard]] Array<Position> read(std::size_t vertices) const;
};

}  // namespace hibana::graph
