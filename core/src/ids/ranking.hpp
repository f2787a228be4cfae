#pragma once

// The two ways in which `number_ids` finds ranks. They give the same ranks.

#include <cstdint>

#include "hibana/ids/numbering.hpp"
#include "ids/code_kernels.hpp"

namespace hibana {

using Ranks = Array<std::uint32_t>;

/// For codes that are all numbers within `extent`: a bitmap says which are present.
Rounds<IdDirectory> rank_by_presence(Peer& peer, const IdColumns& columns, CodeExtent extent);

/// For any ids: a sample sort gives each partition one range of them to rank.
Rounds<IdDirectory> rank_by_sorting(Peer& peer, IdEncoder& encoder, const IdColumns& columns);

}  // namespace hibana
