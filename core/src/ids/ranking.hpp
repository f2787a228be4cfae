#pragma once

// The two ways in which `number_ids` finds ranks. They give the same ranks.

#include <cstdint>

#include "hibana/ids/numbering.hpp"

namespace hibana {

/// For codes that are all numbers from `lowest` to `highest`: a bitmap says which are present.
Rounds<IdDirectory> rank_by_presence(Peer& peer, const IdColumns& columns, std::uint32_t lowest,
                                     std::uint32_t highest);

/// For any ids: a sample sort gives each partition one range of them to rank.
Rounds<IdDirectory> rank_by_sorting(Peer& peer, IdEncoder& encoder, const IdColumns& columns);

}  // namespace hibana
