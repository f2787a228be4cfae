#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "hibana/loop/peer.hpp"
#include "parallel/exact_sum.hpp"
#include "parallel/team.hpp"

namespace hibana::ml::detail {

/// Calls `add(share, sums)` for this partition's `rows`, `grain` at a time on its team, and returns
/// the `count` totals over all the partitions.
inline Rounds<ExactSums> global_sums(Peer& peer, std::size_t count, std::size_t rows,
                                     std::size_t grain, FunctionRef<void(Share, ExactSums&)> add) {
  constexpr std::size_t spacer = 8;  // Keeps two threads' sums off one cache line.
  std::vector<ExactSums> by_thread(peer.threads(), ExactSums::zeros(count + spacer));
  for_each_share(peer.threads(), rows, grain,
                 [&](Share share) { add(share, by_thread[share.thread]); });
  ExactSums mine = ExactSums::zeros(count);
  for (const ExactSums& sums : by_thread) mine += sums;
  co_return co_await peer.sum(std::move(mine));
}

}  // namespace hibana::ml::detail
