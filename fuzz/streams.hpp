#pragma once

// Takes a fuzzer past the checksums of the binary format (docs/binary-format.md): an input holds
// the bare streams, and they are cut into blocks and sealed just before they are read.

#include <string>

#include "bundle.hpp"

namespace hibana::fuzz {

/// A file that starts as a sealed one does is left as it is, so that the framing is fuzzed too.
[[nodiscard]] Bundle seal_streams(Bundle files);

/// A folder that Hibana wrote, as an input of bare streams.
[[nodiscard]] std::string bare_streams(const std::string& folder);

}  // namespace hibana::fuzz
