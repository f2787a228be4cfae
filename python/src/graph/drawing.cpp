// Pages for notebooks and for `draw`.

#include "hibana/graph/drawing.hpp"

#include <nanobind/stl/shared_ptr.h>

#include "graph/whole.hpp"

namespace hibana::python {
namespace {

/// Its cost, its vertices and the names of its links.
using RouteRow = std::tuple<std::string, Positions, std::vector<nb::bytes>>;
/// Its name, and each arc's load and utilisation.
using LayerRow = std::tuple<std::string, Reals, Reals>;

std::string text_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

graph::Overlay overlay_of(const Whole& whole, const std::vector<RouteRow>& routes,
                          const std::string& measure, const Reals& numbers, const Positions& names,
                          const std::vector<LayerRow>& layers) {
  const graph::Atlas& atlas = whole.atlas();
  graph::Overlay overlay{.measure = measure,
                         .values = {.numbers = {numbers.data(), numbers.data() + numbers.size()}}};
  for (const auto vertex : vector_of(names)) overlay.values.names.push_back(atlas.name(vertex));
  for (const auto& [cost, vertices, links] : routes) {
    graph::DrawnRoute& route = overlay.routes.emplace_back(cost);
    for (const auto vertex : vector_of(vertices)) route.vertices.emplace_back(atlas.name(vertex));
    for (const nb::bytes& link : links) route.links.push_back(text_of(link));
  }
  for (const auto& [name, loads, shares] : layers) {
    graph::LoadLayer& layer = overlay.layers.emplace_back(name);
    for (std::size_t arc = 0; arc < loads.size(); ++arc) {
      layer.loads.push_back({loads(arc), shares(arc)});
    }
  }
  return overlay;
}

}  // namespace

void bind_drawing(nb::module_& module) {
  nb::class_<graph::Overlay>(module, "Overlay")
      .def_static("of", &overlay_of, "whole"_a, "routes"_a, "measure"_a, "numbers"_a, "names"_a,
                  "layers"_a);
  module.def("is_drawn_whole", &graph::is_drawn_whole, "vertices"_a, "links"_a)
      .def(
          "draw",
          [](const Whole& whole, const graph::Overlay& overlay) {
            return graph::draw(whole.atlas(), overlay).json;
          },
          "whole"_a, "overlay"_a, ReleaseGil())
      .def(
          "draw_search",
          [](const std::shared_ptr<Application>& application, const Whole& whole,
             const graph::Overlay& overlay, const Positions& origins) {
            const graph::DrawnSearch search{vector_of(origins)};
            return application->run([&](Context& context) {
              return graph::draw(context, whole.atlas(), overlay, search).json;
            });
          },
          "application"_a, "whole"_a, "overlay"_a, "origins"_a);
}

}  // namespace hibana::python
