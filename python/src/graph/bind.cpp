#include "bindings.hpp"
#include "graph/whole.hpp"

namespace hibana::python {

void bind_graph(nanobind::module_ module) {
  bind_files(module);
  bind_tables(module);
  bind_network(module);
  bind_whole(module);
  bind_routes(module);
  bind_matrix(module);
  bind_traffic(module);
  bind_drawing(module);
}

}  // namespace hibana::python
