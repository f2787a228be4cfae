#include "hibana/array.hpp"

#include <sys/mman.h>

#include <cstdint>

namespace hibana::detail {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;
constexpr std::size_t mapped_from = huge_page / 2;
constexpr std::align_val_t cache_line{64};

std::size_t whole_pages(std::size_t bytes) { return (bytes + huge_page - 1) & ~(huge_page - 1); }

}  // namespace

void* allocate_array(std::size_t bytes) {
  if (bytes < mapped_from) return ::operator new(bytes, cache_line);
  // Maps a page too many and trims both ends, since only aligned ranges get huge pages.
  const std::size_t size = whole_pages(bytes);
  void* mapping = mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(mapping);
  const std::size_t lead = whole_pages(address) - address;
  char* start = static_cast<char*>(mapping) + lead;
  if (lead > 0) munmap(mapping, lead);
  munmap(start + size, huge_page - lead);
  madvise(start, size, MADV_HUGEPAGE);
  return start;
}

void free_array(void* memory, std::size_t bytes) noexcept {
  if (bytes < mapped_from) {
    ::operator delete(memory, cache_line);
  } else {
    munmap(memory, whole_pages(bytes));
  }
}

}  // namespace hibana::detail
