#include "bindings.hpp"

namespace hibana::python {

void bind_graph(nanobind::module_ /*module*/) {}

}  // namespace hibana::python
