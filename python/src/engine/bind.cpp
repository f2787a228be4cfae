#include "bindings.hpp"

namespace hibana::python {

void bind_engine(nanobind::module_& /*module*/) {}

}  // namespace hibana::python
