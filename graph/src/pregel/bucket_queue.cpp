#include "hibana/graph/pregel/bucket_queue.hpp"

#include <bit>

namespace hibana::graph::detail {

Bucket BucketQueue::lowest(FunctionRef<bool(LocalId)> wanted) {
  // A closed page comes first if the open one is empty, or if a late message went below it.
  while (!closed_.empty() && (occupied_words_ == 0 || closed_.begin()->first < first_)) {
    open_first_page(wanted);
  }
  return lowest_open();
}

Bucket BucketQueue::lowest_open() const {
  if (occupied_words_ == 0) return no_bucket;
  const std::size_t word = std::countr_zero(occupied_words_);
  return first_ + word * 64 + std::countr_zero(occupied_[word]);
}

std::span<const LocalId> BucketQueue::take(Bucket bucket) {
  if (taken_ != nullptr) taken_->later = std::exchange(spare_, taken_);
  const std::size_t index = bucket - first_;
  List& list = open_[index];
  taken_ = list.head;
  if (taken_ != list.tail) {
    list.head = taken_->later;
    for (std::size_t i = 0; i < batch_size; i += 16) __builtin_prefetch(&list.head->vertices[i]);
    return taken_->vertices;
  }
  occupied_[index / 64] &= ~(std::uint64_t{1} << index % 64);
  if (occupied_[index / 64] == 0) occupied_words_ &= ~(std::uint64_t{1} << index / 64);
  return {taken_->vertices.data(), std::exchange(list, {}).next};
}

void BucketQueue::extend(std::size_t index) {
  if (spare_ == nullptr) {
    const std::size_t count = slabs_.size() < 4 ? 256 : (std::size_t{2} << 20U) / sizeof(Batch);
    for (Batch& batch : slabs_.emplace_back(count) | std::views::reverse)
      batch.later = std::exchange(spare_, &batch);
  }
  Batch* batch = std::exchange(spare_, spare_->later);
  List& list = open_[index];
  (list.head == nullptr ? list.head : list.tail->later) = batch;
  list.tail = batch;
  list.next = batch->vertices.data();
  list.end = list.next + batch_size;
  occupied_[index / 64] |= std::uint64_t{1} << index % 64;
  occupied_words_ |= std::uint64_t{1} << index / 64;
}

void BucketQueue::push_elsewhere(Bucket bucket, LocalId vertex) {
  const auto index = static_cast<std::uint32_t>(bucket % page_size);
  // Pushes in ascending order find their page at once.
  closed_.try_emplace(closed_.end(), bucket - index)->second.emplace_back(index, vertex);
}

void BucketQueue::open_first_page(FunctionRef<bool(LocalId)> wanted) {
  const auto page = closed_.extract(closed_.begin());
  for (Bucket bucket = 0; (bucket = lowest_open()) != no_bucket;) {
    for (const LocalId vertex : take(bucket)) push_elsewhere(bucket, vertex);
  }
  first_ = page.key();
  for (const auto [index, vertex] : page.mapped()) {
    if (wanted(vertex)) push(first_ + index, vertex);
  }
}

}  // namespace hibana::graph::detail
