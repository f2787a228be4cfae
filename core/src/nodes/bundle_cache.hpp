#pragma once

#include <string>

#include "hibana/function_ref.hpp"

namespace hibana::detail {

/// The folder in `cache` that holds the bundle with this digest. If there is none, `fetch` fills a
/// new one, which is kept only if it has that digest. It is not removed while this process lives,
/// or the program that it becomes. Throws `InputError` if another user could write to the cache.
std::string cached_bundle(const std::string& cache, const std::string& digest,
                          FunctionRef<void(const std::string&)> fetch);

}  // namespace hibana::detail
