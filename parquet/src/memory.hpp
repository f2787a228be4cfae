#pragma once

#include <arrow/memory_pool.h>

namespace hibana::detail {

/// The process's own allocator, which refuses a buffer past `largest_parquet_page`.
arrow::MemoryPool* limited_pool();

}  // namespace hibana::detail
