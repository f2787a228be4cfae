// Self-contained pages, for notebooks.

#include <nanobind/stl/string.h>

#include "bindings.hpp"
#include "gil.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/page.hpp"

namespace hibana::python {

void bind_pages(nanobind::module_& module) {
  using namespace nanobind::literals;
  module.def(
      "page_of",
      [](const std::string& view, const std::string& title, const std::string& json, bool bare) {
        return self_contained_page(
            {.title = title, .sections = {{view, title, json}}, .bare = bare});
      },
      "view"_a, "title"_a, "json"_a, "bare"_a);
  module.def(
      "save_page",
      [](const std::string& path, const std::string& page) {
        AtomicFile file(path);
        file.write(page);
        file.commit();
      },
      "path"_a, "page"_a, ReleaseGil());
}

}  // namespace hibana::python
