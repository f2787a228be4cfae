#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/input_file.hpp"

namespace hibana {

/// Takes the encoding from the byte-order mark in `start`, the file's first bytes, or else from
/// `named`, and moves the file's start past the mark. An unknown name is an `InputError`.
void set_encoding(TextFile& file, std::string_view start, const std::string& named);

/// `bytes`, which are in the file's encoding, as UTF-8.
[[nodiscard]] std::unique_ptr<ByteStream> decode(std::unique_ptr<ByteStream> bytes,
                                                 const TextFile& file);

}  // namespace hibana
