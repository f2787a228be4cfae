#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "hibana/io/file_system.hpp"

namespace hibana::detail {

/// Opens a URL for reads of any size, which cost few requests. It never mixes the bytes of two
/// versions of the file. Unless `version` is 0, the file must still have it.
std::unique_ptr<hibana::FileReader> open_remote(const std::string& url, std::uint64_t version);

}  // namespace hibana::detail
