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
  /// A `Piece`, from its reader's side. A cached or loop partition is its own writer and reader.
  struct Entry {
    int writer = 0;
    std::uint32_t page = 0;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };

  struct Written {
    std::vector<Parcel> pages;
    std::uint64_t checksum = 0;
    Budget::Share entries;
  };

  struct Stored {
    bool shuffle = false;
    std::unordered_map<int, Written> by_writer;
    std::unordered_map<int, std::vector<Entry>> by_reader;  // In order of writer and page.
    std::map<int, std::vector<Parcel>> arriving;            // Replicas.
  };

  void evict(NodeId node, int partition);

  ExecutorId self_;
  std::shared_ptr<Budget> budget_;
  mutable std::mutex mutex_;
  std::unordered_map<NodeId, Stored> nodes_;
  std::vector<Holding> evicted_;
};

}  // namespace hibana::detail
