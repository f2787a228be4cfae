#pragma once

#include <nanobind/nanobind.h>

namespace hibana::python {

/// Owns the result of a call into Python's C API, or throws what that raised.
inline nanobind::object checked(PyObject* result) {
  if (result == nullptr) throw nanobind::python_error();
  return nanobind::steal(result);
}

}  // namespace hibana::python
