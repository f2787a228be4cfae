#pragma once

#include <cstddef>

#include "hibana/function_ref.hpp"

namespace hibana::detail {

/// Calls `work` with `bytes` more stack than a thread usually has, waits, and throws what it threw.
void call_on_deep_stack(std::size_t bytes, FunctionRef<void()> work);

}  // namespace hibana::detail
