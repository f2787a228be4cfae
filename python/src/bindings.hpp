#pragma once

#include <nanobind/nanobind.h>

namespace hibana::python {

void bind_engine(nanobind::module_& module);
void bind_frames(nanobind::module_ module);
void bind_graph(nanobind::module_ module);
void bind_ml(nanobind::module_ module);
void bind_pages(nanobind::module_& module);

}  // namespace hibana::python
