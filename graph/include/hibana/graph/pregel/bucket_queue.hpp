#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "hibana/function_ref.hpp"
#include "hibana/graph/shard.hpp"

namespace hibana::graph::detail {

using Bucket = std::uint64_t;
inline constexpr Bucket no_bucket = std::numeric_limits<Bucket>::max();

/// Vertices by bucket, first in and first out within each. Any bucket may be pushed to at any time.
/// One page of buckets is open and takes pushes in constant time; the others are plain lists.
class BucketQueue {
 public:
  static constexpr std::size_t batch_size = 128;

  void push(Bucket bucket, LocalId vertex) {
    const Bucket index = bucket - first_;
    if (index >= page_size) [[unlikely]] {
      push_elsewhere(bucket, vertex);
      return;
    }
    List& list = open_.lists[index];
    if (list.next == list.end) [[unlikely]]
      extend(index);
    *list.next++ = vertex;
  }

  /// The lowest bucket with a vertex, or `no_bucket`. Should this open a page, vertices that are
  /// not `wanted` any more are dropped from it.
  Bucket lowest(FunctionRef<bool(LocalId)> wanted);

  /// Takes up to `batch_size` vertices from the bucket that `lowest` has just returned. They may be
  /// read until the next `take`.
  std::span<const LocalId> take(Bucket bucket);

 private:
  static constexpr std::size_t page_size = 4096;

  struct Batch {
    std::array<LocalId, batch_size> vertices;
    Batch* later;
  };
  struct List {
    LocalId* next = nullptr;
    LocalId* end = nullptr;
    Batch* head = nullptr;
    Batch* tail = nullptr;
  };
  struct OpenPage {
    std::vector<List> lists = std::vector<List>(page_size);
    std::array<std::uint64_t, page_size / 64> occupied{};
    std::uint64_t occupied_words = 0;
    std::size_t batches = 0;
  };
  struct ClosedPage {
    std::vector<std::pair<std::uint32_t, LocalId>> entries;
    std::unique_ptr<OpenPage>
        set_aside;  // If it was open before, and too full to be worth emptying.
  };

  void extend(std::size_t index);
  void push_elsewhere(Bucket bucket, LocalId vertex);
  [[nodiscard]] Bucket lowest_open() const;
  void close_page();
  void open_first_page(FunctionRef<bool(LocalId)> wanted);

  Bucket first_ = 0;
  OpenPage open_;
  std::map<Bucket, ClosedPage> closed_;  // By first bucket.

  std::vector<Array<Batch>> slabs_;
  Batch* spare_ = nullptr;
  Batch* taken_ = nullptr;
};

}  // namespace hibana::graph::detail
