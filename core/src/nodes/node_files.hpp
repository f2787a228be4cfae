#pragma once

// What an executor on another host gets from its driver's folder.

#include <string>

namespace hibana::detail {

struct Ticket;

/// For an executor to call before its first task. If the folder has a URL, that works from now on.
void reach_driver_folder(const Ticket& ticket);
/// That URL, in an executor whose node shares no files. Else it is empty.
std::string served_driver_folder();

/// For one of `late_libraries` that `dlopen` did not find. In such an executor, this fetches it and
/// what it needs from the driver, so that `dlopen` now finds it by name. Returns whether it did.
bool fetch_library(const std::string& name);

}  // namespace hibana::detail
