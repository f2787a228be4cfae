#pragma once

// The partitions write a model themselves, appending to each file in turn, so that no process holds
// more than its share and the files do not show how the work was divided.

#include <string>

#include "hibana/loop/peer.hpp"
#include "kernels/rows.hpp"
#include "model/manifest.hpp"
#include "ratings/blocks.hpp"

namespace hibana::ml::detail {

/// The ids, each item's popularity, and what each user has seen, with its values.
Rounds<> write_catalogue(Peer& peer, const std::string& folder, const RatingBlocks& ratings);

Rounds<> write_factors(Peer& peer, const std::string& folder, Part part, kernels::Rows users,
                       kernels::Rows items);

/// Records the other files, once they are complete.
void write_manifest(const std::string& folder, const RatingSummary& summary, const Fits& fits);

}  // namespace hibana::ml::detail
