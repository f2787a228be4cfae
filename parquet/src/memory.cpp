#include "memory.hpp"

#include "io/parquet/module.hpp"

namespace hibana::detail {
namespace {

class LimitedPool final : public arrow::ProxyMemoryPool {
 public:
  LimitedPool() : ProxyMemoryPool(arrow::system_memory_pool()) {}

  using ProxyMemoryPool::Allocate;
  using ProxyMemoryPool::Reallocate;

  arrow::Status Allocate(std::int64_t size, std::int64_t alignment, std::uint8_t** out) override {
    if (size > largest_parquet_page) return refusal(size);
    return ProxyMemoryPool::Allocate(size, alignment, out);
  }

  arrow::Status Reallocate(std::int64_t old_size, std::int64_t size, std::int64_t alignment,
                           std::uint8_t** buffer) override {
    if (size > largest_parquet_page) return refusal(size);
    return ProxyMemoryPool::Reallocate(old_size, size, alignment, buffer);
  }

 private:
  static arrow::Status refusal(std::int64_t size) {
    return arrow::Status::CapacityError("a page of ", size, " bytes is past the limit of 1 GiB");
  }
};

}  // namespace

arrow::MemoryPool* limited_pool() {
  static auto* const pool = new LimitedPool;  // A task may outlast `main`.
  return pool;
}

}  // namespace hibana::detail
