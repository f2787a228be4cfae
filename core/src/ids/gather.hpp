#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "hibana/ids/id_list.hpp"

namespace hibana {

/// Replaces the addresses that `gather_ids` left in `list.entries` by copies of the text there.
void adopt_text(IdList& list);

/// A list of `count` ids. `locate(i)`, called in order, gives the list and position of each.
///
/// The positions are usually scattered, so entries and text are fetched in separate passes, in
/// which many cache misses can be under way at once.
IdList gather_ids(std::size_t count, auto locate) {
  IdList gathered;
  gathered.entries.resize(count);
  std::int64_t any_text = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto [source, position] = locate(i);
    const std::int64_t entry = source->entries[position];
    const auto address = reinterpret_cast<std::intptr_t>(source->text.data());
    gathered.entries[i] = entry + ((entry & 1) * 2 * address);
    any_text |= entry & 1;
  }
  if (any_text != 0) adopt_text(gathered);
  return gathered;
}

}  // namespace hibana
