#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

namespace hibana::python {

/// Appends a chunk's objects to `elements`. If the bytes are those of a `bytearray` that nothing
/// else uses, pass it as `owner`, and arrays will lie in it with no copy.
void decode_chunk(std::string_view bytes, nanobind::list& elements, nanobind::handle owner = {});

}  // namespace hibana::python
