#pragma once

// Takes a fuzzer past the checks of gzip and zstd, so that it can change the text inside.

#include "bundle.hpp"

namespace hibana::fuzz {

/// Compresses the files whose names end in `.gz` or `.zst`. Any other may hold such bytes as they
/// are.
[[nodiscard]] Bundle compress_by_name(Bundle files);

}  // namespace hibana::fuzz
