#include "executor/block_store.hpp"

#include <utility>

namespace hibana::detail {

void BlockStore::put(NodeId node, int partition, std::vector<Parcel> blocks) {
  const std::scoped_lock lock(mutex_);
  nodes_[node][partition] = std::move(blocks);
}

std::vector<Parcel> BlockStore::get(const std::vector<BlockId>& ids) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Parcel> blocks;
  blocks.reserve(ids.size());
  for (const BlockId& id : ids) {
    const auto node = nodes_.find(id.node);
    if (node == nodes_.end() || !node->second.contains(id.partition)) {
      throw JobError("an executor was asked for a block that it does not hold");
    }
    blocks.push_back(node->second.at(id.partition).at(id.reducer));
  }
  return blocks;
}

void BlockStore::release(NodeId node) {
  const std::scoped_lock lock(mutex_);
  nodes_.erase(node);
}

}  // namespace hibana::detail
