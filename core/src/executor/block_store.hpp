#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "plan/messages.hpp"

namespace hibana::detail {

/// An executor's shuffle output, loop results and cached partitions.
class BlockStore {
 public:
  void put(NodeId node, int partition, std::vector<Parcel> blocks);
  /// A block that was never stored is a `JobError`. An empty shuffle block is an empty parcel.
  [[nodiscard]] std::vector<Parcel> get(const std::vector<BlockId>& ids) const;
  void release(NodeId node);

 private:
  mutable std::mutex mutex_;
  std::map<NodeId, std::map<int, std::vector<Parcel>>> nodes_;
};

}  // namespace hibana::detail
