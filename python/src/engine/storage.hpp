#pragma once

#include <nanobind/nanobind.h>

namespace hibana::python {

void bind_storage(nanobind::module_ module);

}  // namespace hibana::python
