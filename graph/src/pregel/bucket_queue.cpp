#include "hibana/graph/pregel/bucket_queue.hpp"

#include <bit>
#include <ranges>

namespace hibana::graph::detail {

Bucket BucketQueue::lowest(FunctionRef<bool(LocalId)> wanted) {
  // A closed page comes first if the open one is empty, or if a late message went below it.
  while (!closed_.empty() && (open_.occupied_words == 0 || closed_.begin()->first < first_)) {
    open_first_page(wanted);
  }
  return lowest_open();
}

Bucket BucketQueue::lowest_open() const {
  if (open_.occupied_words == 0) return no_bucket;
  const std::size_t word = std::countr_zero(open_.occupied_words);
  return first_ + word * 64 + std::countr_zero(open_.occupied[word]);
}

std::span<const LocalId> BucketQueue::take(Bucket bucket) {
  if (taken_ != nullptr) taken_->later = std::exchange(spare_, taken_);
  const std::size_t index = bucket - first_;
  List& list = open_.lists[index];
  taken_ = list.head;
  --open_.batches;
  if (taken_ != list.tail) {
    list.head = taken_->later;
    for (std::size_t i = 0; i < batch_size; i += 16) __builtin_prefetch(&list.head->vertices[i]);
    return taken_->vertices;
  }
  open_.occupied[index / 64] &= ~(std::uint64_t{1} << index % 64);
  if (open_.occupied[index / 64] == 0) open_.occupied_words &= ~(std::uint64_t{1} << index / 64);
  return {taken_->vertices.data(), std::exchange(list, {}).next};
}

void BucketQueue::extend(std::size_t index) {
  if (spare_ == nullptr) {
    const std::size_t count = slabs_.size() < 4 ? 256 : (std::size_t{2} << 20U) / sizeof(Batch);
    for (Batch& batch : slabs_.emplace_back(count) | std::views::reverse)
      batch.later = std::exchange(spare_, &batch);
  }
  Batch* batch = std::exchange(spare_, spare_->later);
  List& list = open_.lists[index];
  (list.head == nullptr ? list.head : list.tail->later) = batch;
  list.tail = batch;
  ++open_.batches;
  list.next = batch->vertices.data();
  list.end = list.next + batch_size;
  open_.occupied[index / 64] |= std::uint64_t{1} << index % 64;
  open_.occupied_words |= std::uint64_t{1} << index / 64;
}

void BucketQueue::push_elsewhere(Bucket bucket, LocalId vertex) {
  const auto index = static_cast<std::uint32_t>(bucket % page_size);
  // Pushes in ascending order find their page at once.
  closed_.try_emplace(closed_.end(), bucket - index)->second.entries.emplace_back(index, vertex);
}

// A page may be opened and closed in every round, so closing must not cost more than a round does.
void BucketQueue::close_page() {
  constexpr std::size_t few_batches = 16;
  if (open_.batches > few_batches) {
    closed_[first_].set_aside = std::make_unique<OpenPage>(std::exchange(open_, {}));
  }
  for (Bucket bucket = 0; (bucket = lowest_open()) != no_bucket;) {
    for (const LocalId vertex : take(bucket)) push_elsewhere(bucket, vertex);
  }
}

void BucketQueue::open_first_page(FunctionRef<bool(LocalId)> wanted) {
  const auto page = closed_.extract(closed_.begin());
  close_page();
  first_ = page.key();
  if (page.mapped().set_aside) open_ = std::move(*page.mapped().set_aside);
  for (const auto& [index, vertex] : page.mapped().entries) {
    if (wanted(vertex)) push(first_ + index, vertex);
  }
}

}  // namespace hibana::graph::detail
