#include "engine/elements/key_hash.hpp"

#include <cmath>

namespace nb = nanobind;

namespace hibana::python {
namespace {

std::int64_t hash_of_tuple(PyObject* key) {
  if (Py_EnterRecursiveCall(" while hashing a key") != 0) throw nb::python_error();
  const struct Leave {
    ~Leave() { Py_LeaveRecursiveCall(); }
  } leave;
  const Py_ssize_t size = PyTuple_GET_SIZE(key);
  std::uint64_t hash = 0x345678;
  for (Py_ssize_t i = 0; i < size; ++i) {
    hash = (hash ^ portable_hash(PyTuple_GET_ITEM(key, i))) * 1000003 & INT64_MAX;
  }
  return static_cast<std::int64_t>(hash) ^ size;
}

}  // namespace

// Python hashes NaN, classes and functions by their addresses, which differ between processes.
std::int64_t portable_hash(nb::handle key) {
  PyObject* object = key.ptr();
  if (PyTuple_Check(object)) return hash_of_tuple(object);
  if (!PyLong_CheckExact(object) && !PyUnicode_CheckExact(object)) {
    if (key.is_none()) return 0;
    if (PyFloat_Check(object) && std::isnan(PyFloat_AS_DOUBLE(object))) return 0;
    if (Py_TYPE(object)->tp_hash == PyBaseObject_Type.tp_hash || PyCFunction_Check(object)) {
      const nb::object name = nb::getattr(key, "__name__", nb::none());
      return PyUnicode_Check(name.ptr()) ? nb::hash(name) : 0;
    }
  }
  const Py_hash_t hash = PyObject_Hash(object);
  if (hash == -1) throw nb::python_error();
  return hash;
}

}  // namespace hibana::python
