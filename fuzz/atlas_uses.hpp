#pragma once

#include "hibana/graph/atlas.hpp"

namespace hibana::fuzz {

/// A tiny file may declare ten million vertices, which takes a minute under the sanitizers and
/// finds nothing that fewer do not. Inputs that do so are passed over.
constexpr bool is_slow_to_declare(std::uint64_t vertices) {
  return vertices > 5'000 && vertices < 10'100'000;
}

/// Looks vertices up, names links, finds a route and closes a link, as the commands do.
void use_atlas(graph::Atlas atlas);

}  // namespace hibana::fuzz
