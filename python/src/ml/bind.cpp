#include "bindings.hpp"

namespace hibana::python {

void bind_ml(nanobind::module_ /*module*/) {}

}  // namespace hibana::python
