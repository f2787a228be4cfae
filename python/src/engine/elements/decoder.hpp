#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

namespace hibana::python {

/// Appends a chunk's objects to `elements`.
void decode_chunk(std::string_view bytes, nanobind::list& elements);

/// An iterator that makes each object of a chunk as it is asked for, so that one which is used and
/// dropped never leaves the cache. Nothing else may use the bytes: arrays lie in them with no copy.
nanobind::iterator elements_of(nanobind::bytearray chunk);

}  // namespace hibana::python
