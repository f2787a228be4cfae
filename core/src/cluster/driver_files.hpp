#pragma once

// Where nodes share no files, a driver serves its staging folder to its executors, over the
// application's TLS connections. That holds temporary checkpoints, added files and models.

#include <memory>
#include <string>
#include <string_view>

#include "hibana/io/file_system.hpp"

namespace hibana::detail {

/// `driver://NAME/PATH` is `PATH` in the staging folder whose last name is `NAME`.
inline constexpr std::string_view driver_scheme = "driver";

/// For such URLs, in the driver or in one of its executors.
FileSystem& driver_file_system();

/// For a library that is loaded on first use, once `dlopen` has failed. In an executor that runs
/// from a bundle, this fetches it and what it needs from the driver, so that `dlopen` now finds it
/// by name. Returns whether it did. The name must be among `late_libraries` in shipping.cpp.
bool fetch_library(const std::string& name);

}  // namespace hibana::detail
