#pragma once

#include <nanobind/nanobind.h>

#include "engine/elements/checked.hpp"

namespace hibana::python {

/// Any sequence of two as a tuple.
inline nanobind::object as_pair(nanobind::object element) {
  if (!PyTuple_CheckExact(element.ptr())) element = checked(PySequence_Tuple(element.ptr()));
  if (PyTuple_GET_SIZE(element.ptr()) == 2) return element;
  PyErr_Format(PyExc_ValueError, "expected a (key, value) pair, not %.200R", element.ptr());
  throw nanobind::python_error();
}

}  // namespace hibana::python
