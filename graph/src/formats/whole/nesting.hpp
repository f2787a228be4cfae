#pragma once

#include <cstddef>

namespace hibana::graph {

/// How deep the lists of GML, the elements of XML and the values of JSON may lie.
inline constexpr std::size_t deepest = 100;

}  // namespace hibana::graph
