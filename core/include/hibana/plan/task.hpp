#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "hibana/plan/batch.hpp"
#include "hibana/serial/footprint.hpp"

namespace hibana::detail {

/// A block that is about to become a page.
struct Sheet {
  Parcel block;
  std::size_t bytes = 0;
  ParcelContent::Decode decode = nullptr;  ///< With none, the page is kept as bytes.

  template <class T>
  static Sheet of(T block, std::size_t bytes) {
    return {Parcel::of(std::move(block)), bytes, &HeldValue<T>::read};
  }
};

/// Sizes that follow from the executor's settings alone. Where an operator spills therefore does
/// not depend on what else is running, and a task that runs again gives the same output.
struct Limits {
  std::size_t working_bytes = 0;  ///< What one operator of one task may hold outside pages.
  std::size_t page_bytes = 0;
  std::uint64_t result_bytes = 0;  ///< What one job may bring to the driver.
};

/// What an operator sees while it computes one partition.
class Task {
 public:
  virtual ~Task() = default;

  [[nodiscard]] virtual int partition() const = 0;
  [[nodiscard]] virtual int partitions() const = 0;

  /// Streams this partition's share of a parent, as its `Dependency` says. To stop early, throw
  /// from the sink something that is no `std::exception`, and catch it here.
  virtual void read(int parent, Sink sink) = 0;
  /// The blocks that a shuffle or loop parent stored for this partition, in the writers' order.
  virtual void read_blocks(FunctionRef<void(const Parcel&)> visit) = 0;
  /// Throws if the task was cancelled. Each batch does this; call it in long work between batches.
  virtual void stop_if_cancelled() const = 0;

  [[nodiscard]] virtual const Limits& limits() const = 0;
  /// The most elements in a batch: fewer in a very long chain, where every step holds one.
  [[nodiscard]] virtual std::size_t batch_size() const = 0;
  /// Whether a shuffle's output can be lost and made again, and so needs a checksum.
  [[nodiscard]] virtual bool may_run_again() const = 0;

  /// Makes a page: a block that the executor moves to disk whenever it needs the memory.
  virtual Parcel store(Sheet sheet) = 0;
  /// For `Claim`. Growing evicts pages, and is a `JobError` if there is still no room.
  virtual void grow(std::size_t bytes) = 0;
  virtual void shrink(std::size_t bytes) noexcept = 0;
};

/// Memory that an operator holds outside pages, counted in the executor's budget while this lives.
class Claim {
 public:
  explicit Claim(Task& task) : task_(task) {}
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim() { set(0); }

  void set(std::size_t bytes) {
    if (bytes > bytes_) task_.grow(bytes - bytes_);
    if (bytes < bytes_) task_.shrink(bytes_ - bytes);
    bytes_ = bytes;
  }

  /// For calling with each element: it claims ahead, in steps.
  void cover(std::size_t bytes) {
    if (bytes > bytes_) set(bytes + bytes / 8 + 4096);
  }

 private:
  Task& task_;
  std::size_t bytes_ = 0;
};

template <class T, class Visit>
void for_each_element(Task& task, int parent, Visit visit) {
  task.read(parent, [&](const Batch& batch) { for_each_in<T>(batch, visit); });
}

/// A parent's whole partition as one vector, which cannot spill and so is added to `claim`.
template <class T>
std::vector<T> read_all(Task& task, int parent, Claim& claim) {
  std::vector<T> all;
  std::size_t heap = 0;
  task.read(parent, [&](const Batch& batch) {
    for (const Slot<T>& slot : slots_of<T>(batch)) heap += detail::heap_bytes(slot);
    const std::size_t size = all.size() + batch.size;
    const std::size_t while_growing = size > all.capacity() ? all.size() : 0;
    claim.cover(heap + (size + while_growing) * sizeof(T));
    for_each_in<T>(batch, [&]<class U>(U&& value) { all.push_back(std::forward<U>(value)); });
  });
  return all;
}

}  // namespace hibana::detail
