#pragma once

#include <cstddef>

#include "hibana/function_ref.hpp"

namespace hibana::ml::detail {

/// Consecutive indices, and the member of a team that works on them.
struct Share {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t thread = 0;
};

/// Deals the indices below `count`, `grain` at a time, to an OpenMP team of at most `threads`.
/// If any share throws, one such exception is rethrown when all have ended.
void for_each_share(int threads, std::size_t count, std::size_t grain,
                    FunctionRef<void(Share)> work);

}  // namespace hibana::ml::detail
