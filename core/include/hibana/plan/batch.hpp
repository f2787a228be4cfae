#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "hibana/function_ref.hpp"
#include "hibana/serial/parcel.hpp"

namespace hibana::detail {

/// `std::vector<bool>` has no `data()`, so booleans are stored as this.
struct Boolean {
  bool value;
};

template <class T>
using Slot = std::conditional_t<std::is_same_v<T, bool>, Boolean, T>;

template <class T>
const T& in_slot(const T& slot) {
  return slot;
}
inline const bool& in_slot(const Boolean& slot) { return slot.value; }

/// The stored form of consecutive elements.
template <class T>
using Block = std::vector<Slot<T>>;

/// Consecutive elements of a partition. Operators hand each other one batch a call.
struct Batch {
  const void* data = nullptr;
  std::size_t size = 0;
  /// The block that holds the elements. Without one they are the receiver's to move from.
  std::shared_ptr<const void> owner;
};

using Sink = FunctionRef<void(const Batch&)>;

template <class T>
Batch batch_of(const Parcel& stored) {
  auto block = stored.share<Block<T>>();
  return {.data = block->data(), .size = block->size(), .owner = block};
}

template <class T>
std::span<const Slot<T>> slots_of(const Batch& batch) {
  return {static_cast<const Slot<T>*>(batch.data), batch.size};
}

/// Calls `visit` with each element: `T&&` where it may be moved from, else `const T&`.
template <class T, class Visit>
void for_each_in(const Batch& batch, Visit visit) {
  if (std::is_trivially_destructible_v<T> || batch.owner) {
    for (const Slot<T>& slot : slots_of<T>(batch)) visit(in_slot(slot));
  } else if constexpr (!std::is_trivially_destructible_v<T>) {
    for (const T& element : slots_of<T>(batch)) visit(std::move(const_cast<T&>(element)));
  }
}

}  // namespace hibana::detail
