#pragma once

#include <nanobind/nanobind.h>

#include <vector>

#include "columns.hpp"
#include "gil.hpp"

namespace hibana::python {

void bind_lists(nanobind::module_& module);
/// What a model answers by itself, on the calling thread.
void bind_model(nanobind::module_& module);
/// Tables of ratings, and what runs on the engine.
void bind_ml_jobs(nanobind::module_& module);

[[nodiscard]] std::vector<Id> spelled_ids(const IdColumn& column);

/// Rows of a model's users or items.
using ModelRows = nanobind::ndarray<const std::uint32_t, nanobind::ndim<1>, nanobind::c_contig,
                                    nanobind::device::cpu>;

}  // namespace hibana::python
