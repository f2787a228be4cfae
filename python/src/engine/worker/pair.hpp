#pragma once

#include <nanobind/nanobind.h>

#include "engine/elements/checked.hpp"

namespace hibana::python {

/// The exception for an element that an operator on keys cannot take.
inline nanobind::object not_a_pair(nanobind::handle element) {
  return nanobind::handle(PyExc_TypeError)(checked(PyUnicode_FromFormat(
      "expected a (key, value) pair, not the %s %.200R; make pairs first, with map or keyBy",
      Py_TYPE(element.ptr())->tp_name, element.ptr())));
}

/// Any sequence of two as a tuple.
inline nanobind::object as_pair(nanobind::object element) {
  if (PyTuple_CheckExact(element.ptr())) {
    if (PyTuple_GET_SIZE(element.ptr()) == 2) return element;
  } else if (nanobind::isinstance<nanobind::iterable>(element)) {
    nanobind::object fields = checked(PySequence_Tuple(element.ptr()));
    if (PyTuple_GET_SIZE(fields.ptr()) == 2) return fields;
  }
  PyErr_SetObject(PyExc_TypeError, not_a_pair(element).ptr());
  throw nanobind::python_error();
}

}  // namespace hibana::python
