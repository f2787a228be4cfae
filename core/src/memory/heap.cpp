#include "hibana/heap.hpp"

#include <malloc.h>

#include <mutex>

namespace hibana {

// Under another allocator, the first call sets glibc's own heap up, and two at once corrupt it.
void trim_heap() {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  malloc_trim(0);
}

}  // namespace hibana
