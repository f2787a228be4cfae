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

/// The size of what a mapper wrote, as its reducers will count it.
std::uint64_t stored_bytes(const Yield& written);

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
  /// Keeps what a loop's partition returned. The results of two epochs are never mixed: the later
  /// one's stay.
  void put_result(NodeId node, int partition, const Parcel& page, int epoch);
  /// A replica counts once its last page is here.
  void put_replica(ReplicaPage replica);

  struct Copy {
    BlockRecord record;
    std::vector<Parcel> pages;
  };
  /// All that is held of a node, by writer.
  [[nodiscard]] std::map<int, Copy> copy_of(NodeId node) const;
  /// Likewise counts once its last page is here. It evicts nothing: what does not fit goes to disk
  /// or, if it may not, is a `JobError`.
  void inherit(HandedPage handed);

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
    StorageLevel level;
  };

  struct Stored {
    bool shuffle = false;
    int epoch = 0;  // 0 for all but a loop's results.
    std::unordered_map<int, Written> by_writer;
    std::unordered_map<int, std::vector<Entry>> by_reader;  // In order of writer and page.
    std::map<int, std::vector<Parcel>> arriving;            // Replicas.
    std::map<std::pair<ExecutorId, int>, std::vector<Parcel>> inherited;  // By sender and writer.
  };

  void evict(NodeId node, int partition);
  Parcel page_for(const HandedPage& handed);
  void keep_whole(const Holding& source, Copy block);

  ExecutorId self_;
  std::shared_ptr<Budget> budget_;
  mutable std::mutex mutex_;
  std::unordered_map<NodeId, Stored> nodes_;
  std::vector<Holding> evicted_;
};

}  // namespace hibana::detail
