#include "bindings.hpp"
#include "columns.hpp"
#include "engine/storage.hpp"

NB_MODULE(_native, module) {
  hibana::python::bind_engine(module);
  hibana::python::bind_columns(module);
  hibana::python::bind_pages(module);
  hibana::python::bind_frames(module.def_submodule("frames"));
  hibana::python::bind_storage(module.def_submodule("storage"));
  hibana::python::bind_graph(module.def_submodule("graph"));
  hibana::python::bind_ml(module.def_submodule("ml"));
}
