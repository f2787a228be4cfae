#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

#include "memory/page.hpp"
#include "plan/messages.hpp"

namespace hibana::detail {

/// The form in which a cache of this level keeps its pages.
Page::Form form_of(StorageLevel level);

/// The pages of an executor's shuffle output, loop results and caches. Safe from any thread.
class BlockStore {
 public:
  BlockStore(ExecutorId self, std::shared_ptr<Budget> budget)
      : self_(self), budget_(std::move(budget)) {}

  /// Keeps what one mapper wrote, unless it has written here before. Returns the checksum of what
  /// is kept.
  std::uint64_t put_shuffle(NodeId node, int mapper, const Yield& written);
  /// Keeps a whole partition and returns true, unless it is for memory only and did not fit.
  bool put_partition(NodeId node, int partition, const std::vector<Parcel>& pages,
                     StorageLevel level = {});
  /// A replica counts once its last page is here.
  void put_replica(ReplicaPage replica);

  [[nodiscard]] PageReply read(const PageRequest& request) const;
  void release(NodeId node);
  /// The cached partitions that were dropped for room since the last call.
  std::vector<Holding> take_evicted();

 private:
  using Pages = std::map<std::pair<int, std::size_t>, Parcel>;  // By writer and number.

  struct Stored {
    std::unordered_map<int, Pages> by_reader;
    std::unordered_map<int, std::uint64_t> checksums;  // A shuffle's, by mapper.
    std::map<int, std::vector<Parcel>> arriving;       // Replicas.
  };

  void evict(NodeId node, int partition);

  ExecutorId self_;
  std::shared_ptr<Budget> budget_;
  mutable std::mutex mutex_;
  std::unordered_map<NodeId, Stored> nodes_;
  std::vector<Holding> evicted_;
};

}  // namespace hibana::detail
