#pragma once

#include <cstdint>

#include "hibana/graph/operators/wiring.hpp"

namespace hibana::graph::detail {

struct LocalComponents {
  /// By owned vertex. No edge leads to a higher number.
  Array<std::uint32_t> of;
  std::uint32_t count = 0;
};

/// The strong components of a partition's own vertices, as if it had no mirrors.
LocalComponents find_local_components(operators::Wiring graph);

}  // namespace hibana::graph::detail
