#include <nanobind/stl/function.h>
#include <nanobind/stl/string.h>

#include "hibana/io/atomic_output.hpp"
#include "ml/parts.hpp"

namespace hibana::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

void write_folder(const std::string& path, bool replace,
                  const std::function<void(const std::string&)>& fill) {
  AtomicFolder folder(path, replace ? IfExists::replace : IfExists::refuse);
  fill(folder.staging());
  folder.commit();
}

}  // namespace

void bind_folders(nb::module_& module) {
  module.def("write_folder", write_folder, "path"_a, "replace"_a, "fill"_a,
             nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace hibana::python
