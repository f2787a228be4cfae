#pragma once

#include <nanobind/nanobind.h>

namespace hibana::python {

void bind_channel(nanobind::module_& module);
void bind_combiner(nanobind::module_& module);
void bind_datasets(nanobind::module_& module);
void bind_decoder(nanobind::module_& module);
void bind_events(nanobind::module_& module);
void bind_folders(nanobind::module_& module);
void bind_sorted(nanobind::module_& module);

}  // namespace hibana::python
