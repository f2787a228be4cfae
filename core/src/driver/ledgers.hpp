#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_set>
#include <utility>
#include <vector>

#include "hibana/accumulator.hpp"
#include "plan/messages.hpp"

namespace hibana::detail {

/// A context's accumulators. Safe from any thread.
class Ledgers {
 public:
  std::pair<std::uint64_t, std::shared_ptr<Ledger>> open(Parcel start, AddParcels add);
  /// Call this before the task's job can end. Repeats do no harm.
  void record(std::vector<Tally> tallies);

  void node_made(NodeId node);
  /// The node cannot run again, so its tallies become part of each total and later ones are stale.
  void node_released(NodeId node);

 private:
  std::mutex mutex_;
  std::map<std::uint64_t, std::weak_ptr<Ledger>> ledgers_;
  std::unordered_set<NodeId> nodes_;
  std::uint64_t last_id_ = 0;
};

}  // namespace hibana::detail
