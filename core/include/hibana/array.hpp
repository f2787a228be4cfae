#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace hibana {
namespace detail {

void* allocate_array(std::size_t bytes);
void free_array(void* memory, std::size_t bytes) noexcept;

template <class T>
struct ArrayAllocator {
  using value_type = T;

  ArrayAllocator() = default;
  template <class U>
  ArrayAllocator(const ArrayAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_array(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { free_array(memory, count * sizeof(T)); }

  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }

  bool operator==(const ArrayAllocator&) const = default;
};

}  // namespace detail

/// A vector for bulk data: aligned to 64 bytes and, when large, on huge pages that go back to the
/// system when it does. `Array<int>(n)` and `resize(n)` leave trivial elements **uninitialised**;
/// write `Array<int>(n, 0)` for zeros. Capacity that is never written takes no memory.
template <class T>
using Array = std::vector<T, detail::ArrayAllocator<T>>;

/// Empties a container and gives its memory back, which `clear()` and `= {}` do not.
template <class Container>
void release(Container& container) {
  container = Container();
}

}  // namespace hibana
