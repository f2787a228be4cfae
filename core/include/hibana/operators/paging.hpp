#pragma once

// A partition as pages: for caches, checkpoints and results.

#include <utility>
#include <vector>

#include "hibana/plan/node.hpp"
#include "hibana/sequence.hpp"

namespace hibana::detail {

template <class T>
struct CutIntoSheets {
  static void operator()(Task& task, FunctionRef<void(Sink)> compute,
                         FunctionRef<void(Sheet)> take) {
    Tail<T> tail;
    const std::size_t page_bytes = task.limits().page_bytes;
    compute([&](const Batch& batch) {
      for_each_in<T>(batch, [&]<class V>(V&& value) {
        tail.add(std::forward<V>(value));
        if (tail.bytes() >= page_bytes) take(tail.turn());
      });
    });
    if (!tail.block.empty()) take(tail.seal());
  }
};

template <class T>
Paging paging_of() {
  return {.cut = decltype(Paging::cut)::bind(CutIntoSheets<T>{}),
          .replay = decltype(Paging::replay)::bind(fn<batch_of<T>>)};
}

template <class T>
struct ReplayBlocks {
  static void operator()(Task& task, Sink sink) {
    task.read_blocks([&](const Parcel& block) { sink(batch_of<T>(block)); });
  }
};

/// An action whose result is its partition's pages, refused as soon as they pass the limit.
Produce collect_pages(const Paging& paging);
void checkpoint_dataset(const NodePointer& node, const Paging& paging);
[[noreturn]] void throw_other_storage_level();

/// The elements of a result's pages, which are used up.
template <class T>
std::vector<T> unpage(std::vector<Parcel> pages) {
  std::vector<Block<T>> blocks;
  std::size_t size = 0;
  for (Parcel& page : pages) size += blocks.emplace_back(std::move(page).take<Block<T>>()).size();
  std::vector<T> all;
  all.reserve(size);
  for (Block<T>& next : blocks) {
    const Block<T> block = std::move(next);
    for_each_in<T>({block.data(), block.size(), nullptr},
                   [&]<class V>(V&& value) { all.push_back(std::forward<V>(value)); });
  }
  return all;
}

}  // namespace hibana::detail
