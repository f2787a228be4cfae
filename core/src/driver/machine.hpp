#pragma once

#include <cstdint>

namespace hibana::detail {

/// The cores that this process may use, by its affinity and its control groups.
int machine_cores();
/// The bytes of memory that this process may use, by the machine and its control groups.
std::uint64_t machine_memory();

}  // namespace hibana::detail
