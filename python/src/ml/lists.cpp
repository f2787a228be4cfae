// Ranked lists as NumPy arrays. One list takes some 20 microseconds, beside which nanobind's way to
// an array, through a buffer and a call of `numpy.asarray`, would show. So these use NumPy's C API.

#include <nanobind/nanobind.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>

#include <span>

#include "hibana/ml/by_row.hpp"
#include "ml/parts.hpp"

namespace hibana::python {
namespace {

namespace nb = nanobind;
using ml::RankedLists;

void import_numpy() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

/// Over `data`, which is then read-only, or with none over memory of its own.
nb::object make_array(int type, std::size_t size, const void* data = nullptr) {
  const auto length = static_cast<npy_intp>(size);
  void* memory = const_cast<void*>(data);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  PyObject* array = PyArray_New(&PyArray_Type, 1, &length, type, nullptr, memory, 0, 0, nullptr);
  if (array == nullptr) throw nb::python_error();
  return nb::steal(array);
}

PyArrayObject* as_array(nb::handle array) { return reinterpret_cast<PyArrayObject*>(array.ptr()); }

/// A view, which keeps the lists alive.
template <int Type, auto Member>
nb::object view_of(nb::pointer_and_handle<RankedLists> lists) {
  import_numpy();
  const auto& values = lists.p->*Member;
  nb::object view = make_array(Type, values.size(), values.data());
  if (!values.empty() && PyArray_SetBaseObject(as_array(view), lists.h.inc_ref().ptr()) < 0) {
    throw nb::python_error();
  }
  return view;
}

/// The id of each entry. `ids` has one for each row of the model: 64-bit integers or objects.
nb::object entries(const RankedLists& lists, nb::handle ids) {
  import_numpy();
  PyArrayObject* all = as_array(ids);
  if (!PyArray_Check(ids.ptr()) || !PyArray_ISCARRAY_RO(all) || PyArray_ITEMSIZE(all) != 8) {
    throw nb::type_error("the ids must be a model's users or items");
  }
  const std::span known(static_cast<const std::uint64_t*>(PyArray_DATA(all)), PyArray_SIZE(all));
  const bool objects = PyArray_TYPE(all) == NPY_OBJECT;
  nb::object found = make_array(PyArray_TYPE(all), lists.rows.size());
  auto* entry = static_cast<std::uint64_t*>(PyArray_DATA(as_array(found)));
  for (const std::uint32_t row : lists.rows) {
    if (row >= known.size()) throw nb::index_error("the ids are not those of these lists");
    *entry++ = known[row];
    if (objects) Py_INCREF(static_cast<PyObject**>(PyArray_DATA(all))[row]);
  }
  return found;
}

}  // namespace

void bind_lists(nb::module_& module) {
  static_assert(ml::Basis{1} == ml::Basis::fallback);
  nb::class_<RankedLists>(module, "RankedLists")
      .def("lengths", view_of<NPY_UINT32, &RankedLists::lengths>,
           nb::sig("def lengths(self) -> numpy.typing.NDArray[numpy.uint32]"))
      .def("fallbacks", view_of<NPY_BOOL, &RankedLists::bases>,
           nb::sig("def fallbacks(self) -> numpy.typing.NDArray[numpy.bool_]"))
      .def("rows", view_of<NPY_UINT32, &RankedLists::rows>,
           nb::sig("def rows(self) -> numpy.typing.NDArray[numpy.uint32]"))
      .def("scores", view_of<NPY_FLOAT32, &RankedLists::scores>,
           nb::sig("def scores(self) -> numpy.typing.NDArray[numpy.float32]"))
      .def("entries", entries,
           nb::sig("def entries(self, ids: object, /) -> numpy.typing.NDArray[typing.Any]"));
}

}  // namespace hibana::python
