#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "memory/spill_file.hpp"
#include "plan/plan.hpp"

namespace hibana::detail {

class Page;

/// An executor's one memory budget, which pages, operators' claims and loops share. Only pages can
/// give way: those of the dataset that was used longest ago, and of these the newest. So a dataset
/// that does not fit keeps its first part, where evicting its oldest would miss on every scan.
/// Safe from any thread.
class Budget {
 public:
  enum class Use : std::uint8_t {
    claim,  ///< An operator's, and the records of pages. Past the executor's memory it is refused.
    loop,   ///< A loop's state or result. Loops make their own check.
  };

  Budget(std::uint64_t memory, std::string spill_folder);

  [[nodiscard]] std::uint64_t memory() const { return memory_; }
  [[nodiscard]] std::uint64_t used();
  [[nodiscard]] SpillFile& file() { return file_; }

  /// Whether so many more bytes would fit with no page evicted, and leave some for tasks.
  [[nodiscard]] bool has_room(std::uint64_t bytes);
  /// Counts `bytes` and evicts pages to make room. If it throws, nothing is counted.
  void take(Use use, std::uint64_t bytes);
  void give_back(Use use, std::uint64_t bytes) noexcept;

  struct GiveBack {
    Use use;
    std::uint64_t bytes;
    void operator()(Budget* budget) const noexcept { budget->give_back(use, bytes); }
  };
  /// Bytes that count for as long as this lives.
  using Share = std::unique_ptr<Budget, GiveBack>;

  [[nodiscard]] Share take_share(Use use, std::uint64_t bytes) {
    take(use, bytes);
    return {this, {use, bytes}};
  }

 private:
  friend Page;

  struct Shelf {
    NodeId owner = 0;
    std::list<Page*> pages;
  };

  /// A page's place here while it is in memory. Only the budget reads it, under its lock.
  struct Place {
    std::list<Shelf>::iterator shelf;
    std::list<Page*>::iterator page;
    std::uint64_t bytes = 0;
  };

  void shelve(Page& page, std::uint64_t bytes);
  void touch(Page& page);
  void unshelve(Page& page) noexcept;
  void unshelve_locked(Page& page) noexcept;
  void make_room();
  std::shared_ptr<Page> next_victim();

  std::uint64_t memory_;
  SpillFile file_;

  std::mutex mutex_;
  std::uint64_t used_ = 0;
  std::uint64_t claimed_ = 0;
  std::uint64_t freed_ = 0;   // Since the allocator last gave memory back to the system.
  std::list<Shelf> shelves_;  // The one that was used longest ago is first.
  std::unordered_map<NodeId, std::list<Shelf>::iterator> shelf_of_;
};

/// The sizes that operators work to, on an executor with this much memory and so many cores.
Limits limits_for(std::uint64_t memory, int cores, std::uint64_t result_bytes);

}  // namespace hibana::detail
