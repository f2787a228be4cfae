#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>

namespace hibana::python {

/// Equal for equal keys, and the same in all processes that have one `PYTHONHASHSEED`. It is
/// PySpark's number, so that keys lie in the partitions that its users know.
std::int64_t portable_hash(nanobind::handle key);

}  // namespace hibana::python
