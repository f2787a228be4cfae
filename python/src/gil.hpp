#pragma once

// Letting other Python threads run during native work that needs no engine.

#include <nanobind/nanobind.h>

namespace hibana::python {

/// For a binding whose whole body touches no Python object.
using ReleaseGil = nanobind::call_guard<nanobind::gil_scoped_release>;

[[nodiscard]] auto without_gil(const auto& work) {
  const nanobind::gil_scoped_release released;
  return work();
}

}  // namespace hibana::python
