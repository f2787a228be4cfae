#include "executor/block_store.hpp"

#include <algorithm>

namespace hibana::detail {

Page::Form form_of(StorageLevel level) {
  if (level.medium == StorageLevel::Medium::disk) return Page::Form::disk;
  return level.serialised ? Page::Form::bytes : Page::Form::objects;
}

std::uint64_t BlockStore::put_shuffle(NodeId node, int mapper, const Yield& written) {
  const std::scoped_lock lock(mutex_);
  Stored& stored = nodes_[node];
  const auto [checksum, first] = stored.checksums.try_emplace(mapper, written.checksum);
  for (std::size_t i = 0; first && i < written.pages.size(); ++i) {
    stored.by_reader[written.reducers[i]].emplace(std::pair(mapper, i), written.pages[i]);
  }
  return checksum->second;
}

bool BlockStore::put_partition(NodeId node, int partition, const std::vector<Parcel>& pages,
                               StorageLevel level) {
  const bool memory_only = level.medium == StorageLevel::Medium::memory;
  const auto spilled = [](const Parcel& page) { return Page::of(page)->on_disk(); };
  if (memory_only && std::ranges::any_of(pages, spilled)) return false;
  {
    const std::scoped_lock lock(mutex_);
    const auto [kept, first] = nodes_[node].by_reader.try_emplace(partition);
    if (!first) return true;
    for (std::size_t i = 0; i < pages.size(); ++i) kept->second.emplace(std::pair(0, i), pages[i]);
  }
  for (std::size_t i = 0; memory_only && i < pages.size(); ++i) {
    Page::of(pages[i])->drop_when_evicted([this, node, partition] { evict(node, partition); });
  }
  return true;
}

void BlockStore::put_replica(ReplicaPage replica) {
  const auto& [node, partition, level, index, count, bytes] = replica;
  const auto form = form_of({.medium = level.medium, .serialised = true});
  const Parcel page = bytes ? Page::make(budget_, node, {.block = bytes}, form) : Parcel();
  std::unique_lock lock(mutex_);
  auto& arriving = nodes_[node].arriving;
  std::vector<Parcel>& pages = arriving[partition];
  if (page && index == pages.size()) pages.push_back(page);  // Two attempts may send at once.
  if (pages.size() < count) return;
  const auto whole = arriving.extract(partition);
  lock.unlock();
  put_partition(node, partition, whole.mapped(), level);
}

PageReply BlockStore::read(const PageRequest& request) const {
  const std::scoped_lock lock(mutex_);
  const auto node = nodes_.find(request.node);
  if (node == nodes_.end()) return {};
  const auto found = node->second.by_reader.find(request.partition);
  if (found == node->second.by_reader.end()) return {.held = !node->second.checksums.empty()};

  PageReply reply{.held = true};
  const Pages& pages = found->second;
  auto at = pages.lower_bound({request.from.writer, request.from.page});
  for (std::size_t bytes = 0; at != pages.end() && bytes <= request.bytes; ++at) {
    bytes += Page::of(at->second)->bytes();
    reply.pages.emplace_back(at->first.first, at->second);
  }
  if (at != pages.end()) reply.next = {at->first.first, at->first.second};
  return reply;
}

void BlockStore::release(NodeId node) {
  std::unique_lock lock(mutex_);
  const auto released = nodes_.extract(node);
  lock.unlock();  // Freeing the pages takes a while.
}

void BlockStore::evict(NodeId node, int partition) {
  const std::scoped_lock lock(mutex_);
  const auto found = nodes_.find(node);
  if (found != nodes_.end() && found->second.by_reader.erase(partition) > 0) {
    evicted_.push_back({node, partition, self_});
  }
}

std::vector<Holding> BlockStore::take_evicted() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(evicted_, {});
}

}  // namespace hibana::detail
