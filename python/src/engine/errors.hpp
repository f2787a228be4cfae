#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

namespace hibana::python {

/// A message as Python text. It may quote a file that is not UTF-8.
nanobind::object readable(std::string_view message);

/// Has the engine's exceptions arrive as those of `hibana.errors`.
void translate_errors();

}  // namespace hibana::python
