#pragma once

#include <cstdint>

#include "hibana/settings.hpp"

namespace hibana::detail {

/// The cores that this process may use, by its affinity and its control groups.
int machine_cores();
/// The bytes of memory that this process may use, by the machine and its control groups.
std::uint64_t machine_memory();

/// `hibana.result.limit`, or its default on this machine.
std::uint64_t result_limit_of(const Settings& settings);

}  // namespace hibana::detail
