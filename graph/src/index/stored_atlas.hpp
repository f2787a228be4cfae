#pragma once

// An atlas inside the file of an index (docs/index-format.md). Unlike a saved network it is stored
// assembled, with its closures, so that it opens in little more time than reading takes.

#include <algorithm>

#include "hibana/graph/atlas.hpp"
#include "storage/columns.hpp"

namespace hibana::graph::cch {

void write_atlas(BinaryWriter& out, const Atlas& atlas);
[[nodiscard]] Atlas read_atlas(BinaryReader& in, std::string source);

template <class... List>
void write_lists(BinaryWriter& out, const List&... lists) {
  (write_binary(out, lists), ...);
}

template <class... List>
void read_lists(BinaryReader& in, List&... lists) {
  ((lists = read_binary<List>(in)), ...);
}

bool all_below(const auto& numbers, std::size_t bound) {
  return numbers.empty() || std::ranges::max(numbers) < bound;
}

bool is_empty_or(const auto& list, std::size_t size) { return list.empty() || list.size() == size; }

}  // namespace hibana::graph::cch
