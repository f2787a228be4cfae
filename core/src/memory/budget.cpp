#include "memory/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hibana/errors.hpp"
#include "hibana/heap.hpp"
#include "memory/page.hpp"

namespace hibana::detail {

Limits limits_for(std::uint64_t memory, int cores, std::uint64_t result_bytes) {
  // A task has two operators at work where one empties into the next. The cap keeps a table's
  // slots within 32-bit numbers.
  const auto working = std::clamp<std::uint64_t>(memory / cores / 4, 1U << 16U, 1UL << 32U);
  return {.working_bytes = working,
          .page_bytes = std::clamp<std::uint64_t>(working / 256, 1U << 14U, 1U << 18U),
          .result_bytes = result_bytes};
}

Budget::Budget(std::uint64_t memory, std::string spill_folder)
    : memory_(memory), file_(std::move(spill_folder)) {}

std::uint64_t Budget::used() {
  const std::scoped_lock lock(mutex_);
  return used_;
}

bool Budget::has_room(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  return used_ + bytes <= memory_ / 10 * 6;
}

void Budget::take(Use use, std::uint64_t bytes) {
  {
    const std::scoped_lock lock(mutex_);
    if (use == Use::claim && claimed_ + bytes > memory_) {
      throw JobError(fmt::format(
          "tasks need over {} MB that cannot spill, on an executor that has {} MB; give executors "
          "more memory, hold less in one value or vector, or shuffle between fewer partitions",
          (claimed_ + bytes) >> 20U, memory_ >> 20U));
    }
    if (use == Use::claim) claimed_ += bytes;
    used_ += bytes;
  }
  try {
    make_room();
  } catch (...) {
    give_back(use, bytes);
    throw;
  }
}

void Budget::give_back(Use use, std::uint64_t bytes) noexcept {
  const std::scoped_lock lock(mutex_);
  if (use == Use::claim) claimed_ -= bytes;
  used_ -= bytes;
  freed_ += bytes;
}

void Budget::shelve(Page& page, std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  const auto [found, fresh] = shelf_of_.try_emplace(page.owner_);
  if (fresh) found->second = shelves_.insert(shelves_.end(), Shelf{.owner = page.owner_});
  const auto shelf = found->second;
  shelves_.splice(shelves_.end(), shelves_, shelf);
  page.place_ = {shelf, shelf->pages.insert(shelf->pages.end(), &page), bytes};
  used_ += bytes;
}

void Budget::touch(Page& page) {
  const std::scoped_lock lock(mutex_);
  if (page.place_) shelves_.splice(shelves_.end(), shelves_, page.place_->shelf);
}

void Budget::unshelve(Page& page) noexcept {
  const std::scoped_lock lock(mutex_);
  unshelve_locked(page);
}

void Budget::unshelve_locked(Page& page) noexcept {
  const auto place = std::exchange(page.place_, std::nullopt);
  if (!place) return;
  used_ -= place->bytes;
  freed_ += place->bytes;
  place->shelf->pages.erase(place->page);
  if (place->shelf->pages.empty()) {
    shelf_of_.erase(page.owner_);
    shelves_.erase(place->shelf);
  }
}

// The victim is off its shelf, so that no other thread picks it too.
std::shared_ptr<Page> Budget::next_victim() {
  // The rest is for the program itself, batches, buffers and the allocator's waste.
  const std::uint64_t capacity = memory_ / 10 * 7;
  const std::scoped_lock lock(mutex_);
  while (used_ > capacity && !shelves_.empty()) {
    Page& page = *shelves_.front().pages.back();
    unshelve_locked(page);
    if (auto victim = page.weak_from_this().lock()) return victim;
  }
  return nullptr;
}

void Budget::make_room() {
  while (const auto victim = next_victim()) victim->evict();
  // What one thread frees is of no use to another, or to a large array, until it goes back.
  std::unique_lock lock(mutex_);
  if (freed_ < std::max<std::uint64_t>(memory_ / 8, 1U << 22U)) return;
  freed_ = 0;
  lock.unlock();
  trim_heap();
}

}  // namespace hibana::detail
