#pragma once

// Collective calls: every partition of a resident loop makes them together. Their arguments must
// outlive the `co_await`.

#include <cstdint>
#include <span>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/ids/id_directory.hpp"
#include "hibana/ids/id_encoder.hpp"
#include "hibana/ids/id_list.hpp"
#include "hibana/loop/peer.hpp"

namespace hibana {

/// Runs of codes or ranks, all in one id space.
using IdColumns = std::vector<std::span<std::uint32_t>>;

/// Rewrites the codes in `columns` to dense ranks in natural order, which do not depend on how the
/// ids were spread over the partitions. Every id that `encoder` stored gets a rank, as does every
/// small number in `columns`. The encoder is left empty.
Rounds<IdDirectory> number_ids(Peer& peer, IdEncoder& encoder, IdColumns columns);

/// The id of each of `ranks`, in the same order.
Rounds<IdList> names_of(Peer& peer, const IdDirectory& directory,
                        std::span<const std::uint32_t> ranks);

/// The rank of each of `ids`, in the same order, or `unknown_rank`.
Rounds<Array<std::uint32_t>> ranks_of(Peer& peer, const IdDirectory& directory, const IdList& ids);

}  // namespace hibana
